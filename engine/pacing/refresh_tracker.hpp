#pragma once

#include "base/statistics.hpp"
#include "pacing/refresh_search.hpp"

#include <substep/display.hpp>

#include <span>

namespace substep {

/// Keeps frames on a display whose refreshes have been found, with one image at most in its queue. Pure.
///
/// A frame is swapped early in the refresh before its own, which leaves it the most time to be late in. Some displays
/// then make every swap wait, and so keep the grid true. Others never do. Unless the window system reports their
/// refreshes, frames now and then come earlier and earlier until one has to wait: that is a probe.
class RefreshTracker {
 public:
  /// `swaps` are all those since the display's queue was last empty. If the first was ready just at a refresh, it is
  /// taken to have missed that, and the queue is given one more refresh to drain. On a variable display it always is,
  /// and that pause would move the refreshes: `maybe_variable` leaves it out.
  RefreshTracker(const RefreshGrid& grid, std::span<const Swap> swaps, bool maybe_variable);

  // One frame's events, in order. Its `ready` is a forecast until ready() gives the truth.
  void called(const Swap& swap);
  void returned(Instant moment, const std::optional<Refresh>& reported);
  void ready(Instant moment);

  [[nodiscard]] const RefreshGrid& grid() const { return grid_; }
  /// Whether the swaps have stopped agreeing with the grid.
  [[nodiscard]] bool lost() const;
  /// Whether each swap waits for its own refresh, so that the display's queue is empty after it.
  [[nodiscard]] bool swaps_wait() const;
  /// The refresh that takes the last frame.
  [[nodiscard]] Instant taken() const;
  /// When that frame is seen, which under a compositor is later.
  [[nodiscard]] Instant on_screen() const { return taken() + screen_lags_.percentile(0.5); }
  /// When the next frame should begin, where frames are `period` apart.
  [[nodiscard]] Instant due(Milliseconds period) const;
  /// When it should begin so as to be ready midway between two refreshes.
  [[nodiscard]] Instant due_off_grid(Milliseconds period) const;

 private:
  [[nodiscard]] bool settling() const;
  void follow_waiting_swap();
  void follow_queued_swap();
  void follow_report(const Refresh& reported);

  RefreshGrid grid_;
  Swap last_;
  Instant taken_before_;                  ///< The refresh that took the frame before the last.
  Instant taken_no_sooner_;               ///< What the last frame's wait says of its refresh...
  std::optional<Instant> taken_exactly_;  ///< ...or of the very one.

  RecentTimes times_to_swap_{32};  ///< From a frame's beginning.
  RecentTimes times_to_ready_{32};
  RecentTimes swap_costs_{32};  ///< Of swaps that did not wait for the display.
  RecentTimes screen_lags_{15};

  int frames_ = 0;
  int early_waits_ = 0;    ///< Among the frames that were settling.
  int misfits_ = 0;        ///< Waits in a row that ended off the grid.
  Instant last_sighting_;  ///< Long ago at first, so that a probe tests the lock at once.
  std::optional<Instant> last_report_;
  bool probing_ = false;
  double frames_gained_ = 0.0;  ///< How much earlier than usual the next frame begins.
};

}  // namespace substep
