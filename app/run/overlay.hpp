#pragma once

#include "run/recording.hpp"

#include <substep/panels.hpp>

namespace substep::app {

/// All that the overlay may read.
struct OverlayView {
  const World& world;
  const Interop& interop;
  const PacerStatus& status;
  const std::vector<sim::Diagnostic>& diagnostics;
  const Recording& recording;
  bool loading = false;
  bool timeline_open = false;
  std::optional<bool> vsync;  ///< Empty where the display has none.
};

/// What the user has asked for in one frame, through the panels or the keys.
struct Requests {
  struct Adjustment {
    std::string key;
    double value = 0.0;
  };

  std::optional<PacingSettings> settings;
  std::optional<bool> vsync;
  std::optional<HandoffPath> handoff;
  std::optional<std::string> open;  ///< As Loader::open takes it.
  std::optional<std::size_t> particles;
  std::optional<Adjustment> adjustment;
  bool toggle_pause = false;
  bool step = false;
  bool reset = false;
  bool save_scene = false;
  std::optional<std::string> save_state;  ///< The file's ending.
  bool toggle_recording = false;
  bool save_recent = false;
  std::optional<std::optional<Seconds>> recording_length;  ///< The inner one is empty for no limit.
  bool toggle_timeline = false;
  std::optional<std::uint64_t> open_frame;
};

/// The controls at the left, the timings at the right, and between them the timeline if it is open.
[[nodiscard]] Requests draw_panels(const OverlayView& view, panels::Timeline& timeline);
/// Along the top.
void draw_notices(const Notices& notices, bool between_panels);

/// Particle life's matrix, if the scene has one.
[[nodiscard]] std::optional<Requests::Adjustment> attraction_grid(const sim::Parameters& parameters);
/// The contents of the left panel.
[[nodiscard]] Requests draw_controls(const OverlayView& view);

}  // namespace substep::app
