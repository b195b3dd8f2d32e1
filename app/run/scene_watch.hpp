#pragma once

#include <substep/sim/scene_file.hpp>
#include <substep/units.hpp>

namespace substep::app {

/// Notices when a scene's files have been saved.
class SceneWatch {
 public:
  /// Watches nothing.
  SceneWatch() = default;
  /// `scene` is as its files have just read, before any option is applied to it.
  explicit SceneWatch(sim::Scene scene);

  /// True once for each edit, when the files have been still for a moment. Editors save in several steps.
  [[nodiscard]] bool edited();
  /// Watches these files too, from now.
  void add(const std::vector<std::filesystem::path>& files);

  [[nodiscard]] const sim::Scene& scene() const { return scene_; }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  [[nodiscard]] static Stamp stamp_of(const std::filesystem::path& file);

  sim::Scene scene_;
  std::map<std::filesystem::path, Stamp> stamps_;
  bool unsettled_ = false;
  Instant next_look_;
};

}  // namespace substep::app
