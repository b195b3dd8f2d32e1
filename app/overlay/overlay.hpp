#pragma once

#include "overlay/requests.hpp"

#include <substep/panels.hpp>

namespace substep::app {

/// All that is drawn over the scene: the controls at the left, the timings at the right, and between them notices, a
/// legend and the timeline.
class Overlay {
 public:
  explicit Overlay(OverlayState state) : state_(state) {}

  /// Within an ImGui frame.
  [[nodiscard]] Requests draw(const OverlayView& view, const Notices* notices, const std::vector<render::Key>& keys);

  [[nodiscard]] const OverlayState& state() const { return state_; }
  /// What the panels leave free for the scene. Empty if that is the whole screen.
  [[nodiscard]] std::optional<render::Room> room() const;

 private:
  void draw_panels(const OverlayView& view, Requests& requests);
  /// `corner` is the share of the way across the screen: 0 or 1.
  void panel(const char* title, float corner, glm::vec2& offset, const std::function<void()>& contents);
  [[nodiscard]] float side_width() const;

  OverlayState state_;
  panels::Timeline timeline_;
  const glm::vec2* dragged_ = nullptr;  ///< The offset of the panel that the mouse holds.
  std::optional<Instant> greeting_since_;
};

}  // namespace substep::app
