#include "pacing/frame_schedule.hpp"

#include <algorithm>
#include <cmath>

namespace substep {
namespace {

// Of a period. A frame that starts within this of its time keeps the grid, so that waking late does not lower the rate.
// A later one moves it.
constexpr double grid_tolerance = 0.1;
// Of a period. A swap that returns this near the due time has waited for the display.
constexpr double vsync_tolerance = 0.05;
// The rate is divided once drawing takes this share of the period, which leaves steps next to nothing...
constexpr double slow_down_at = 0.95;
// ...and restored once it would take only this share. The gap keeps the rate from flipping back and forth.
constexpr double speed_up_at = 0.8;
// At a low rate, the first frame still comes before a blank window is noticed.
constexpr Milliseconds longest_first_wait{50.0};

}  // namespace

Milliseconds FrameSchedule::period(const PacingSettings& settings) const {
  return settings.target_rate().period() * slowdown_;
}

void FrameSchedule::start(Instant now, const PacingSettings& settings) {
  due_ = now + std::min(period(settings), longest_first_wait);
}

void FrameSchedule::begun(Instant now, const PacingSettings& settings) {
  const Milliseconds length = period(settings);
  due_ = (std::chrono::abs(now - due_) > grid_tolerance * length ? now : due_) + length;
}

// The timer runs under vsync too, where the display's refreshes are not known: it may not throttle swaps at all. Where
// swaps do wait, the grid follows them.
void FrameSchedule::presented(Instant now, const PacingSettings& settings) {
  if (settings.vsync && now > due_ - vsync_tolerance * period(settings)) due_ = now;
}

void FrameSchedule::learn(Milliseconds draw, const PacingSettings& settings) {
  draws_.add(draw);
  if (!draws_.full()) return;
  const double share = draws_.percentile(0.5) / settings.target_rate().period();
  const double comfortable = std::max(1.0, std::ceil(share / speed_up_at));
  if (settings.drawing == DrawingDevice::separate) {
    slowdown_ = 1.0;
  } else if (share > slow_down_at * slowdown_ || comfortable < slowdown_) {
    slowdown_ = comfortable;
  }
}

}  // namespace substep
