#include "pacing/display_lock.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace substep {
namespace {

constexpr double frames_to_drain = 3.0;  // The deepest usual queue.
constexpr int long_swaps_to_search = 4;
constexpr double long_swap = 0.1;  // Of a refresh, beyond the quickest.
// A search disturbs the frames, so one that failed waits this long, and four times longer after each failure.
constexpr Seconds first_retry{2.0};
constexpr int most_retry_growths = 8;

// 60 Hz on a 59.94 Hz display is the same rate to a person.
bool differs(Hertz rate, Hertz other) {
  return std::abs(rate.value / other.value - 1.0) > 0.01;
}

}  // namespace

PacingSettings DisplayLock::adapt(PacingSettings asked) const {
  if (!asked.vsync || asked.vsync != stated_) return asked;
  asked.vsync = measured_.value_or(*asked.vsync);
  asked.variable_refresh = asked.variable_refresh || variable_ == true || sync_ == DisplaySync::absent;
  if (sync_ == DisplaySync::locked && asked.variable_refresh) asked.rate = *asked.vsync;
  return asked;
}

void DisplayLock::enter(DisplaySync sync) {
  sync_ = sync;
  search_.reset();
  if (sync != DisplaySync::locked) tracker_.reset();
}

void DisplayLock::search_from(Instant start) {
  enter(DisplaySync::seeking);
  search_.emplace(start);
}

void DisplayLock::search_again() {
  const bool empty = rested_ || (tracker_ && tracker_->swaps_wait());
  const Milliseconds frame = std::clamp(last_.returned - before_.returned, stated_->period(), 4 * stated_->period());
  search_from(last_.returned + (empty ? Milliseconds{} : frames_to_drain * frame));
  if (rested_) search_->add(last_);
}

void DisplayLock::rest() {
  rested_ = true;
  if (sync_ != DisplaySync::seeking) return;
  search_from({});
  grid_on_trial_.reset();
}

void DisplayLock::called(const Swap& swap) {
  if (sync_ == DisplaySync::variable) shown_before_ = on_screen().value_or(Instant{});
  before_ = std::exchange(last_, swap);
  if (search_) search_->add(swap);
  if (tracker_) tracker_->called(swap);
}

void DisplayLock::ready(Instant moment) {
  last_.ready = moment;
  if (search_ && !search_->swaps().empty()) search_->swaps().back().ready = moment;
  if (tracker_) tracker_->ready(moment);
}

void DisplayLock::returned(Instant moment, const std::optional<Refresh>& reported, const PacingSettings& asked) {
  last_.returned = moment;
  if (asked.vsync != stated_) {
    stated_ = asked.vsync;
    measured_.reset();
    variable_.reset();
    grid_on_trial_.reset();
    failures_ = 0;
    lost_before_ = asked.variable_refresh;
    stated_ ? search_again() : enter(DisplaySync::off);
  } else if (search_) {
    search_->swaps().back().returned = moment;
    follow_search(reported && reported->rate && !differs(*reported->rate, *stated_) ? *reported->rate : *stated_);
  } else if (tracker_) {
    tracker_->returned(moment, reported);
    measured_ = Hertz{1000.0 / tracker_->grid().period().count()};
    lost_before_ = lost_before_ || tracker_->lost();
    if (tracker_->lost()) search_again();
  } else if (sync_ == DisplaySync::absent) {
    follow_absence(*stated_);
  }
  if (stated_) follow_wishes(asked);
  rested_ = false;
}

void DisplayLock::follow_search(Hertz stated) {
  const std::vector<Swap>& swaps = search_->swaps();
  if (const std::optional<RefreshGrid> grid = search_->find(stated)) {
    if (const std::optional<RefreshGrid> before = std::exchange(grid_on_trial_, std::nullopt)) {
      const Instant refresh = grid->nearest(last_.returned);
      variable_ = std::chrono::abs(refresh - before->nearest(refresh)) > grid->period() / 4;
    }
    tracker_.emplace(*grid, swaps, lost_before_ || variable_ == true);
    measured_ = Hertz{1000.0 / grid->period().count()};
    enter(DisplaySync::locked);
  } else if (search_->exhausted()) {
    least_blocked_ = std::min_element(swaps.begin(), swaps.end(), [](const Swap& a, const Swap& b) {
                       return a.blocked() < b.blocked();
                     })->blocked();
    next_search_ = last_.returned + first_retry * std::pow(4.0, std::min(failures_++, most_retry_growths));
    long_swaps_ = 0;
    measured_.reset();
    grid_on_trial_.reset();
    enter(DisplaySync::absent);
  }
}

// Drawing may have been too slow to fill the queue. If there is a display after all, the timer gains on it in the end.
void DisplayLock::follow_absence(Hertz stated) {
  long_swaps_ = last_.blocked() > least_blocked_ + long_swap * stated.period() ? long_swaps_ + 1 : 0;
  if (long_swaps_ >= long_swaps_to_search && last_.returned > next_search_) search_again();
}

// At its top rate a variable display behaves as a fixed one does, so the two are told apart only for a rate that would
// be snapped. One frame is then sent between two refreshes: a variable display moves its refreshes to suit.
void DisplayLock::follow_wishes(const PacingSettings& asked) {
  const bool variable = asked.variable_refresh || variable_ == true;
  const Hertz top = measured_.value_or(*stated_);
  const bool slower = asked.rate.value < top.value && differs(asked.rate, top);
  if (variable && slower) {
    if (sync_ != DisplaySync::absent) enter(DisplaySync::variable);
  } else if (sync_ == DisplaySync::variable) {
    search_again();
  } else if (tracker_ && !variable_ && slower && differs(asked.rate, adapt(asked).target_rate())) {
    grid_on_trial_ = tracker_->grid();
    search_from(tracker_->due_off_grid(adapt(asked).target_rate().period()));
  }
}

std::optional<Instant> DisplayLock::on_screen() const {
  if (tracker_) return tracker_->on_screen();
  if (sync_ != DisplaySync::variable) return std::nullopt;
  return std::max(last_.ready, shown_before_ + measured_.value_or(*stated_).period());
}

std::optional<Instant> DisplayLock::due(Milliseconds period) const {
  if (search_) return search_->due(period);
  return tracker_ ? std::optional(tracker_->due(period)) : std::nullopt;
}

}  // namespace substep
