#pragma once

#include "base/statistics.hpp"

#include <substep/settings.hpp>

namespace substep {

/// Says when each frame is due. Pure. Frames keep to a grid, but one that starts late moves the grid, so that a stall
/// is never followed by a burst.
class FrameSchedule {
 public:
  /// Makes the next frame due a period after `now`, or sooner at low rates, which need not begin with a blank window.
  void start(Instant now, const PacingSettings& settings);
  void begun(Instant now, const PacingSettings& settings);
  void presented(Instant now, const PacingSettings& settings);
  /// Takes the next frame's time from the display, where that has one.
  void follow(std::optional<Instant> due) { due_ = due.value_or(due_); }
  /// Learns what drawing costs alone. If that leaves no time for steps, frames are paced at a fraction of the target.
  void learn(Milliseconds draw, const PacingSettings& settings);

  [[nodiscard]] Instant due() const { return due_; }
  [[nodiscard]] Milliseconds period(const PacingSettings& settings) const;

 private:
  Instant due_;
  // A quarter of a second at 60 Hz, so that a few slow frames do not change the rate.
  RecentTimes draws_{15};
  double slowdown_ = 1.0;  ///< A whole number, which keeps frames on the display's refreshes.
};

}  // namespace substep
