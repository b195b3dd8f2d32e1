#pragma once

#include "gui.hpp"
#include "overlay/overlay.hpp"
#include "run/run_state.hpp"
#include "view/snapshot_history.hpp"

namespace substep::app {

/// Draws a run's frames: the scene as the mouse has steered it, and the overlay on top.
class FrameDrawer {
 public:
  FrameDrawer(RunState& run, const Layout& layout);

  /// The first frame's camera movement is timed from `moment`.
  void start(Instant moment) { last_drawn_ = moment; }
  /// The moment that this frame is for: at the Pacer's playhead, among the snapshots up to `newest`.
  [[nodiscard]] Shown choose_moment(const std::optional<Handoff::View>& newest);
  /// Returns what the user has asked for.
  [[nodiscard]] Requests draw_frame(const Shown& shown);

  // These draw the newest snapshot outside any frame, and wait for the GPU.
  /// Compiles the shaders and builds the fonts, which would make the first frame late.
  void warm_up() { redraw(std::nullopt); }
  /// With every particle, the latest figures and no notices.
  [[nodiscard]] render::Image screenshot();

  [[nodiscard]] const Layout& layout() const { return overlay_.state().layout; }

 private:
  /// `saved_quality` is as in Viewer::Frame.
  Requests draw(Shown shown, std::optional<render::Quality> saved_quality);
  void draw_scene(Shown& shown, std::optional<glm::vec2> click, Seconds elapsed,
                  std::optional<render::Quality> saved_quality);
  void redraw(std::optional<render::Quality> saved_quality);
  /// Returns the time since it was last called.
  Seconds take_elapsed();
  /// Returns where the scene was clicked, if it was.
  std::optional<glm::vec2> follow_mouse(const Shown& shown, Seconds elapsed);
  /// Has the selected particle read back, and keeps the camera on it if it is followed.
  void follow_selection(const Shown& shown);
  [[nodiscard]] Requests draw_overlay(const Shown& shown, bool with_notices);

  RunState& run_;
  SnapshotHistory history_;
  render::Gui gui_;
  Overlay overlay_;
  std::optional<std::uint64_t> drawn_generation_;
  Instant last_drawn_;
  bool first_frame_ = true;  ///< It shows the scene's camera exactly, with no spin.
};

}  // namespace substep::app
