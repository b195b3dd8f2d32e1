#pragma once

#include <substep/units.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace substep {

/// How many steps a frame gets.
enum class Pacing {
  fill,      ///< As many as fit in the budget.
  realtime,  ///< As many as keep simulated time with the wall clock, within the budget.
  fixed,     ///< Exactly `steps_per_frame`. The frame waits for them.
};
inline constexpr std::array<std::string_view, 3> pacing_names{"fill", "realtime", "fixed"};

/// Substep's loop, and three common ones to compare it with.
enum class Loop {
  adaptive,      ///< Short batches, planned from measured device time, with no blocking call.
  wall_clock,    ///< Enqueue until the budget has passed on the host clock, then read.
  finish_each,   ///< clFinish after every step, until the budget has passed.
  finish_batch,  ///< Enqueue the whole steps that should fit, then clFinish.
};
inline constexpr std::array<std::string_view, 4> loop_names{"adaptive", "wall-clock", "finish-each", "finish-batch"};

/// Where frames are drawn, relative to the OpenCL device.
enum class DrawingDevice {
  same_gpu,  ///< Steps stop while the GPU draws, but go on while the host prepares the frame.
  same_cpu,  ///< Software drawing beside a CPU device: steps stop for the whole of it.
  separate,  ///< Another device, or no drawing at all: steps never stop.
};

struct PacingSettings {
  Hertz rate{60.0};                    ///< Frames a second, from 0.1 to 10,000.
  std::optional<Hertz> vsync;          ///< The display's refresh rate if swaps wait for it. `rate` snaps to a divisor.
  std::optional<Milliseconds> budget;  ///< Device time for steps in each frame, at most a period. Empty: automatic.
  Pacing pacing = Pacing::fill;
  Loop loop = Loop::adaptive;
  std::optional<std::uint64_t> steps_per_frame;  ///< The count in `fixed` pacing (1 if empty); otherwise a cap.
  double speed = 1.0;                            ///< Simulated time per wall-clock second, in `realtime` pacing.
  bool paused = false;
  std::optional<std::uint64_t> last_step;  ///< Stepping ends once this many steps are done.
  Milliseconds launch_cap{4.0};            ///< The longest launch or batch. Drawing may have to wait for one.
  DrawingDevice drawing = DrawingDevice::separate;
  /// Frames are drawn between steps, at the point that Pacer::playhead gives. Off, they show the newest whole step.
  bool smooth = false;
  /// With `vsync`, the display refreshes when a frame arrives, up to that rate, so `rate` is not snapped. A Pacer that
  /// is told of its swaps also finds this out by itself.
  bool variable_refresh = false;

  /// Refreshes of the display per frame: the swap interval to set. 0 without vsync. Pacer::swap_interval is the same,
  /// by what the display has turned out to be.
  [[nodiscard]] int swap_interval() const;
  /// `rate`, snapped to a divisor of the refresh rate under vsync.
  [[nodiscard]] Hertz target_rate() const;
  /// Throws InputError, naming the field, unless every value is usable.
  void validate() const;

  friend bool operator==(const PacingSettings&, const PacingSettings&) = default;
};

[[nodiscard]] constexpr std::string_view name(Pacing pacing) {
  return pacing_names.at(static_cast<std::size_t>(pacing));
}
[[nodiscard]] constexpr std::string_view name(Loop loop) {
  return loop_names.at(static_cast<std::size_t>(loop));
}

}  // namespace substep
