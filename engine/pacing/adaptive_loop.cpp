#include "pacing/adaptive_loop.hpp"

#include <algorithm>

namespace substep {
namespace {

// Two are usually enough. More cover a driver that is slow to start, and the limit bounds what a wrong estimate queues.
constexpr std::size_t most_batches = 8;
constexpr Milliseconds smallest_batch{0.1};  // Anything shorter is mostly overhead.
// Work in flight, in batch lengths, above which no more is added: one batch running and one waiting.
constexpr double most_queued = 1.5;
// If the driver's start lag alone outlasts the grant, steps still get this share of their budget, and do not starve.
constexpr double least_budget_share = 0.25;

}  // namespace

// One batch running and one behind it keep the device busy. A driver that is slow to start needs its lag covered too.
bool AdaptiveLoop::queue_full(const Dispatcher& dispatcher) const {
  if (dispatcher.in_flight() == 0) return false;
  return dispatcher.in_flight() >= most_batches || dispatcher.has_unmeasured_work() ||
         dispatcher.in_flight_time() > most_queued * grant_.batch_length + dispatcher.start_lag();
}

Instant AdaptiveLoop::deadline(const Dispatcher& dispatcher) const {
  return std::max(grant_.deadline, grant_.opened + dispatcher.start_lag() + least_budget_share * grant_.budget);
}

// A snapshot is taken at the step that the playhead asks for. Failing that, it is taken at the last step boundary that
// the coming frame can still show. After one snapshot, only steps longer than half of the budget get another.
bool AdaptiveLoop::snapshot_due(const Dispatcher& dispatcher, const Boundary& boundary) const {
  if (grant_.snapshot_step && snapshot_taken_)
    return false;  // A later one would take its place before the frame had it.
  const std::optional<Milliseconds> step = dispatcher.model().step_cost();
  if (!step || boundary.stopped || boundary.step >= grant_.snapshot_step.value_or(no_last_step)) return true;
  if (snapshot_taken_ && *step < grant_.budget / 2) return false;
  const Milliseconds next = std::max(*step, smallest_batch);
  return next > boundary.budget_left || boundary.at + next > std::min(grant_.snapshot_by, deadline(dispatcher));
}

Work AdaptiveLoop::plan(const Dispatcher& dispatcher, Instant start, Milliseconds budget_left,
                        std::uint64_t last_step) const {
  const CostModel& model = dispatcher.model();
  const Cursor& cursor = dispatcher.cursor();
  const Milliseconds room = std::min(budget_left, deadline(dispatcher) - start);
  if (stepped_ && room < smallest_batch) return {.from = cursor, .to = cursor};

  const Milliseconds allowance = std::min(room, grant_.batch_length);
  if (!snapshot_taken_) {
    const Work before_snapshot = model.plan(cursor, std::min(allowance, grant_.snapshot_by - start),
                                            std::min(last_step, grant_.snapshot_step.value_or(last_step)));
    if (before_snapshot.steps() > 0) return before_snapshot;
    // One more step was expected to fit before the snapshot, and no longer does. Run just that one, and then take it.
    if (start < grant_.snapshot_by) last_step = std::min(last_step, cursor.step + 1);
  }
  Work work = model.plan(cursor, allowance, last_step);
  if (work.empty() && cursor.step < last_step) {
    // A wave cannot be cut. It goes if the grant has room for it, and every grant gets at least one.
    const Work wave{.from = cursor, .to = model.layout().advance(cursor, 1)};
    if (model.predict(wave) <= room || (!stepped_ && dispatcher.in_flight() == 0)) work = wave;
  }
  return work;
}

bool AdaptiveLoop::advance(Dispatcher& dispatcher, std::uint64_t last_step) {
  if (queue_full(dispatcher)) return false;
  const Instant start = dispatcher.next_start();
  const Milliseconds budget_left = grant_.budget - dispatcher.spent(grant_.frame);
  const Cursor cursor = dispatcher.cursor();

  // The state may be waiting for its snapshot: at step 0, after a change, or when a forecast of one more step failed.
  const bool stopped = cursor.step >= last_step;
  const bool overdue = dispatcher.needs_snapshot() && dispatcher.state_intact() &&
                       (cursor.step == 0 || ((stopped || cursor.at_boundary()) &&
                                             snapshot_due(dispatcher, {cursor.step, start, budget_left, stopped})));
  bool snapshot = overdue && dispatcher.reserve_snapshot();

  const Work work = snapshot ? Work{.from = cursor, .to = cursor} : plan(dispatcher, start, budget_left, last_step);
  if (work.empty() && !snapshot) return false;

  const bool reached_quota = work.to.step >= last_step;
  if (work.steps() > 0) {
    const Milliseconds cost = dispatcher.model().predict(work);
    snapshot = snapshot_due(dispatcher, {work.to.step, start + cost, budget_left - cost, reached_quota}) &&
               dispatcher.reserve_snapshot();
  }

  dispatcher.open(grant_.frame);
  dispatcher.add(work);
  dispatcher.close(reached_quota);
  stepped_ = stepped_ || !work.empty();
  snapshot_taken_ = snapshot_taken_ || (snapshot && (stepped_ || grant_.snapshot_step) && work.to.step > 1);
  return true;
}

}  // namespace substep
