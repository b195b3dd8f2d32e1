#include "pacing/budget_controller.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// All as shares of the period.
constexpr double least_headroom = 0.005;
constexpr double most_headroom = 0.25;
constexpr double least_budget = 0.03;
constexpr double least_snapshot_margin = 0.1;
constexpr double most_snapshot_margin = 0.5;
constexpr double longest_batch = 1.0 / 3.0;
constexpr double longest_overlap = 0.5;
constexpr double longest_catch_up = 2.0;

}  // namespace

Milliseconds BudgetController::headroom(Milliseconds period) const {
  return std::min(least_headroom * period + overruns_.percentile(0.9), most_headroom * period);
}

Grant BudgetController::grant(const PacingSettings& settings, const Situation& situation) {
  const Milliseconds period = situation.period;
  const Instant now = situation.now;
  const Instant previous = std::exchange(last_grant_, now).value_or(now - period);
  Grant grant{.frame = situation.frame,
              .settings = settings,
              .opened = now,
              .elapsed = std::min(now - previous, longest_catch_up * period),
              .batch_length = std::min(settings.launch_cap, longest_batch * period)};
  if (settings.pacing == Pacing::fixed && !settings.paused) return grant;

  // A GPU has nothing to draw until the host has prepared the frame, so steps may run that far into it. The comparison
  // loops cannot: they block until their steps are done.
  const bool overlaps = settings.loop == Loop::adaptive;
  Instant free_until = situation.due;
  if (overlaps && settings.drawing == DrawingDevice::same_gpu)
    free_until += std::min(preparations_.percentile(0.25), longest_overlap * period);
  if (overlaps && settings.drawing == DrawingDevice::separate) free_until = now + period;

  const Milliseconds room =
      std::max(free_until - now - headroom(period) - situation.snapshot_cost, least_budget * period);
  grant.budget = settings.budget ? std::min(*settings.budget, period) : room;
  grant.deadline = now + situation.snapshot_cost + std::max(room, grant.budget);
  grant.squeezed = !settings.budget && room < period / 2;

  // Snapshots keep a wider margin than steps do: it costs no throughput, and a miss would show a stale frame.
  const Milliseconds margin = std::clamp(1.5 * snapshot_delays_.percentile(0.99), least_snapshot_margin * period,
                                         most_snapshot_margin * period);
  grant.snapshot_by = situation.due - margin;
  return grant;
}

void BudgetController::learn(const FrameSpan& frame, std::span<const BatchSpan> batches) {
  preparations_.add(frame.submitted - frame.begun);
  if (batches.empty() || frame.grant.deadline == never) return;
  overruns_.add(std::max(batches.back().times.ended - frame.grant.deadline, Milliseconds{}));

  const auto snapshot =
      std::find_if(batches.begin(), batches.end(), [](const BatchSpan& b) { return b.snapshot.has_value(); });
  if (snapshot != batches.end()) {
    snapshot_delays_.add(std::max(snapshot->published - frame.grant.snapshot_by, Milliseconds{}));
  }
}

}  // namespace substep
