#pragma once

#include "renderer.hpp"
#include "view/mouse_control.hpp"

namespace substep::app {

/// Draws the scene through the user's camera, at a quality that the frame has room for.
class Viewer {
 public:
  Viewer(const Gl& gl, render::Method method, render::Quality first, const render::OrbitCamera& camera)
      : gl_(gl), renderer_(gl, method), governor_(first), mouse_(camera) {}

  struct Frame {
    render::Destination destination;
    Seconds played{};  ///< Since the last frame, for trails to fade by. 0 while paused.
    /// For a screenshot or a video: every particle is drawn, and at this quality unless the user has chosen one.
    std::optional<render::Quality> saved_quality;
    bool fitted = false;                  ///< Into the room that the panels leave. A video has the whole picture.
    std::optional<std::uint32_t> marked;  ///< A particle.
  };
  void draw(const Shown& shown, const Frame& frame);
  /// Turns the camera as far as the scene's `camera.spin` does in `elapsed`.
  void spin_camera(const Shown& shown, Seconds elapsed);
  /// Sends the camera to where everything is in view.
  void frame_all(const Shown& shown);
  /// The particle that the window shows at `place`, which is as View::ray takes it. Blocks.
  [[nodiscard]] std::optional<std::uint32_t> particle_at(const Shown& shown, glm::vec2 place) const;

  [[nodiscard]] MouseControl& mouse() { return mouse_; }
  [[nodiscard]] render::DetailGovernor& governor() { return governor_; }
  [[nodiscard]] const render::DetailGovernor& governor() const { return governor_; }

 private:
  const Gl& gl_;
  render::Renderer renderer_;
  render::DetailGovernor governor_;
  MouseControl mouse_;
};

}  // namespace substep::app
