#pragma once

#include "pacing/refresh_tracker.hpp"

#include <substep/settings.hpp>

namespace substep {

/// What is known of the display behind the swap: searches for its refreshes, tracks them, and notices when there are
/// none to keep to. Pure.
class DisplayLock {
 public:
  /// `asked`, with the display's true rate, and with no snapping where the display needs none.
  [[nodiscard]] PacingSettings adapt(PacingSettings asked) const;
  /// No frames come for a while.
  void rest();

  // One frame's events, in order, as in RefreshTracker.
  void called(const Swap& swap);
  void returned(Instant moment, const std::optional<Refresh>& reported, const PacingSettings& asked);
  void ready(Instant moment);

  [[nodiscard]] DisplaySync sync() const { return sync_; }
  [[nodiscard]] std::optional<Hertz> refresh_rate() const { return measured_; }
  /// When the last frame is first seen, if that is known.
  [[nodiscard]] std::optional<Instant> on_screen() const;
  /// When the next frame should begin, where frames are `period` apart. Empty: by the timer.
  [[nodiscard]] std::optional<Instant> due(Milliseconds period) const;

 private:
  void enter(DisplaySync sync);
  /// Lets the display's queue run empty first, unless it is known to be.
  void search_again();
  void search_from(Instant start);
  void follow_search(Hertz stated);
  void follow_absence(Hertz stated);
  void follow_wishes(const PacingSettings& asked);

  DisplaySync sync_ = DisplaySync::off;
  std::optional<Hertz> stated_;
  std::optional<Hertz> measured_;
  std::optional<bool> variable_;  ///< Empty until it has mattered, and been tried.
  Swap last_;
  Swap before_;
  Instant shown_before_;  ///< On a display with a variable rate.
  bool rested_ = true;
  bool lost_before_ = false;  ///< Its refreshes have moved once, as a variable display's do.

  std::optional<RefreshSearch> search_;
  std::optional<RefreshTracker> tracker_;
  std::optional<RefreshGrid> grid_on_trial_;  ///< A variable display will have left it by the end of the search.

  // For a display that was not found.
  Milliseconds least_blocked_{};
  int long_swaps_ = 0;
  Instant next_search_;
  int failures_ = 0;
};

}  // namespace substep
