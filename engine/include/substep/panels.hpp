#pragma once

// Dear ImGui panels for a Pacer. Call them inside a window of your own. They only read; changes come back as values.

#include <substep/pacer.hpp>

#include <deque>
#include <optional>

namespace substep::panels {

/// Sets ImGui's current style to Substep's, for a display `scale` times as dense as 96 dots an inch.
void apply_theme(float scale);

/// Controls for the pacing mode, budget, target rate, step cap, speed and loop. Returns the settings if they changed.
/// A click on a slider opens a text field, so obey no shortcut while ImGui wants text input. The speed's slider is
/// centred on `own_speed`, the one that suits the simulation.
[[nodiscard]] std::optional<PacingSettings> pacing_controls(const PacingSettings& settings,
                                                            const std::deque<FrameRecord>& history,
                                                            std::optional<double> own_speed = std::nullopt);

/// Frame times against the target, animation error, steps per frame and what limits them, and where each frame's time
/// went. Returns the frame that was clicked in a plot, for Timeline::open.
std::optional<std::uint64_t> timings(const PacingSettings& settings, const PacerStatus& status,
                                     const std::deque<FrameRecord>& history);

/// The rates and the frame times alone, for a small panel. Returns the same.
std::optional<std::uint64_t> brief_timings(const PacerStatus& status, const std::deque<FrameRecord>& history);

/// The host's calls, the OpenCL queues and OpenGL in lanes on one clock, with the cause of each late frame, the times
/// of single kernels, a histogram, and the controller's estimates. It shows a Pacer's history or a Recorder's.
class Timeline {
 public:
  Timeline();
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  /// Needs a window about 36 ems wide or more, with ImGuiWindowFlags_NoScrollWithMouse.
  void draw(const std::deque<FrameRecord>& history);
  /// Pauses the view on one frame.
  void open(const std::deque<FrameRecord>& history, std::uint64_t frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace substep::panels
