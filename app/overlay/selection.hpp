#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace substep::app {

/// The particle that the user has clicked, and whether the camera follows it.
class Selection {
 public:
  /// With none, it lets go.
  void select(std::optional<std::uint32_t> particle) {
    particle_ = particle;
    followed_ = followed_ && particle;
  }
  void toggle_following() { followed_ = !followed_ && particle_; }
  void stop_following() { followed_ = false; }
  /// Lets go if the scene or its count has changed since the last call, since an id then means another particle.
  void keep_for(const std::string& scene, std::size_t count) {
    if (scene == scene_ && count == count_) return;
    scene_ = scene;
    count_ = count;
    select(std::nullopt);
  }

  [[nodiscard]] std::optional<std::uint32_t> particle() const { return particle_; }
  [[nodiscard]] bool followed() const { return followed_; }

 private:
  std::optional<std::uint32_t> particle_;
  bool followed_ = false;
  std::string scene_;
  std::size_t count_ = 0;
};

}  // namespace substep::app
