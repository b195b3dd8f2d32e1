#include "pacing/refresh_tracker.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// As shares of the time between two refreshes.
constexpr double swap_phase = 0.2;    // After the refresh before. It is four of the errors below.
constexpr double probe_error = 0.05;  // The grid's standard deviation that calls for a probe.
// A frame that is ready closer to its refresh is taken to have missed it. If that is wrong, one refresh is lost. The
// other mistake would leave an image in the queue for good.
constexpr double too_close = 0.04;
constexpr double spare_time = 0.3;  // Left free after half as much again as drawing takes.
constexpr double clear_wait = 0.1;  // Longer than a swap's usual cost by this much, it was waiting for something.
constexpr double long_wait = 0.4;   // No swap's own work takes this long.
constexpr double moved_period_error = 1e-3;  // The new phase may be another monitor's: 60 Hz after 59.94.

// A probe's step, in frames. The frame that waits is seen up to this much over a refresh after its swap.
constexpr double probe_step = 0.08;
constexpr double longest_probe = 4.5;  // No driver queues more frames.
constexpr Seconds longest_unseen{30.0};

// A frame cannot begin as soon as the swap before it returns, since input is handled between them. Were it due then,
// the steps before it would stop that much too early.
constexpr Milliseconds turnaround{0.25};

constexpr int settling_frames = 6;  // They show whether swaps wait when the queue is empty.
constexpr int most_misfits = 4;     // Fewer in a row are a busy host.

}  // namespace

RefreshTracker::RefreshTracker(const RefreshGrid& grid, std::span<const Swap> swaps, bool maybe_variable)
    : grid_(grid), last_(swaps.front()) {
  for (const Swap& swap : swaps.subspan(1)) called(swap);
  const Swap& first = swaps.front();
  if (maybe_variable && first.returned > first.ready - shortest_display_wait && grid.fits(first.returned)) {
    taken_exactly_ = grid.nearest(last_.returned);
  }
}

void RefreshTracker::called(const Swap& swap) {
  taken_before_ = taken();
  times_to_swap_.add(last_.called - last_.begun);
  times_to_ready_.add(last_.ready - last_.begun);
  last_ = swap;
  taken_no_sooner_ = {};
  taken_exactly_.reset();
  frames_gained_ = probing_ ? frames_gained_ + probe_step : 0.0;
}

void RefreshTracker::ready(Instant moment) {
  last_.ready = moment;
}

Instant RefreshTracker::taken() const {
  if (taken_exactly_) return *taken_exactly_;
  const Milliseconds margin = too_close * grid_.period() + std::min(grid_.error_at(last_.ready), grid_.period() / 10);
  return std::max({grid_.first_after(last_.ready + margin),
                   grid_.nearest(taken_before_ + last_.interval * grid_.period()), taken_no_sooner_});
}

bool RefreshTracker::settling() const {
  return frames_ < settling_frames;
}

bool RefreshTracker::swaps_wait() const {
  return 2 * early_waits_ > std::min(frames_, settling_frames);
}

bool RefreshTracker::lost() const {
  return misfits_ >= most_misfits || frames_gained_ > longest_probe;
}

void RefreshTracker::returned(Instant moment, const std::optional<Refresh>& reported) {
  last_.returned = moment;
  const Milliseconds least_wait = grid_.fits(moment) ? shortest_display_wait : long_wait * grid_.period();
  if (settling() && last_.blocked() > least_wait) ++early_waits_;
  frames_ = std::min(frames_ + 1, settling_frames);
  swaps_wait() ? follow_waiting_swap() : follow_queued_swap();
  if (reported && std::exchange(last_report_, reported->at) != reported->at) follow_report(*reported);
}

void RefreshTracker::follow_waiting_swap() {
  // Two misfits that agree show a new phase: a variable display takes its phase from any frame that is late.
  const RefreshGrid moved(last_sighting_, grid_.period(), moved_period_error * grid_.period());
  if (misfits_ > 0 && !grid_.fits(last_.returned) && moved.fits(last_.returned)) grid_ = moved;
  last_sighting_ = last_.returned;

  const bool fits = grid_.fits(last_.returned);
  misfits_ = fits ? 0 : misfits_ + 1;
  if (fits) grid_.observe(last_.returned);
  // Off the grid, the thread woke late.
  const Instant refresh = fits ? grid_.nearest(last_.returned) : grid_.first_after(last_.returned) - grid_.period();
  if (refresh > last_.called) taken_exactly_ = refresh;
}

void RefreshTracker::follow_queued_swap() {
  const Milliseconds waited = last_.blocked() - swap_costs_.percentile(0.95);
  if (!settling() && waited > shortest_display_wait && grid_.fits(last_.returned)) {
    // That refresh took an earlier frame.
    grid_.observe(last_.returned);
    taken_no_sooner_ = grid_.nearest(last_.returned) + last_.interval * grid_.period();
    last_sighting_ = last_.returned;
    misfits_ = 0;
    probing_ = false;
  } else if (!settling() && waited > clear_wait * grid_.period()) {
    ++misfits_;
  } else {
    misfits_ = 0;
    if (!probing_) swap_costs_.add(last_.blocked());
  }

  const bool vague = grid_.error_at(last_.returned) > probe_error * grid_.period();
  probing_ = probing_ || (!settling() && (vague || last_.returned - last_sighting_ > longest_unseen));
  // It goes back in two steps, so that no frame time stands out.
  if (!probing_) frames_gained_ = std::min(frames_gained_, probe_step);
}

void RefreshTracker::follow_report(const Refresh& reported) {
  if (grid_.fits(reported.at) && !swaps_wait()) {
    grid_.observe(reported.at);
    last_sighting_ = last_.returned;
    probing_ = false;
  }
  screen_lags_.add(grid_.fits(reported.at) ? Milliseconds{}
                                           : reported.at - (grid_.first_after(reported.at) - grid_.period()));
}

Instant RefreshTracker::due(Milliseconds period) const {
  const Milliseconds refresh = grid_.period();
  const Milliseconds lead = std::max((1.0 - swap_phase) * refresh + times_to_swap_.percentile(0.1),
                                     1.5 * times_to_ready_.percentile(0.9) + spare_time * refresh);
  const Milliseconds longest_lead = swaps_wait() ? period - turnaround : period;
  return grid_.nearest(taken() + period) - std::min(lead, longest_lead) - frames_gained_ * period;
}

Instant RefreshTracker::due_off_grid(Milliseconds period) const {
  return grid_.nearest(taken() + period) + grid_.period() / 2 - times_to_ready_.percentile(0.5);
}

}  // namespace substep
