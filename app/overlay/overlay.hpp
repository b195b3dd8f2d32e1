#pragma once

#include "overlay/overlay_view.hpp"
#include "overlay/requests.hpp"

#include <substep/panels.hpp>

namespace substep::app {

/// All that is drawn over the scene: the controls at the left, the timings at the right, and between them notices, a
/// legend, a particle's values, the baseline and the timeline.
class Overlay {
 public:
  explicit Overlay(OverlayState state) : state_(std::move(state)) {}

  /// Within an ImGui frame.
  [[nodiscard]] Requests draw(const OverlayView& view, const Notices* notices, const std::vector<render::Key>& keys);

  [[nodiscard]] const OverlayState& state() const { return state_; }
  [[nodiscard]] Selection& selection() { return state_.selection; }
  /// The part of the window that the panels leave free for the scene. Empty if that is the whole screen.
  [[nodiscard]] std::optional<render::FreeArea> free_area() const;

 private:
  /// A stretch across the screen, in pixels.
  struct Gap {
    float left = 0.0F;
    float right = 0.0F;

    [[nodiscard]] float middle() const { return (left + right) / 2; }
    [[nodiscard]] float width() const { return right - left; }
  };

  void draw_side_panels(const OverlayView& view, Requests& requests);
  void draw_bottom_panels(const OverlayView& view, Requests& requests);
  /// `corner` is the share of the way across the screen: 0 or 1.
  void panel(const char* title, float corner, glm::vec2& offset, const std::function<void()>& contents);
  [[nodiscard]] bool has_timings_panel() const;
  /// Between the side panels, and at least `least` wide, if need be by overlapping them.
  [[nodiscard]] Gap gap(float least) const;

  OverlayState state_;
  panels::Timeline timeline_;
  const glm::vec2* dragged_ = nullptr;  ///< The offset of the panel that the mouse holds.
  std::optional<Instant> hint_since_;
  float bottom_height_ = 0.0F;  ///< That the timeline and the baseline took in the last frame.
  std::string scene_;           ///< The name of the last frame's.
};

}  // namespace substep::app
