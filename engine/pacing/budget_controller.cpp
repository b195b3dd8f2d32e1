#include "pacing/budget_controller.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// The first eight are shares of the period.

// Covers jitter that has not been seen yet. All headroom is throughput lost, so it is small...
constexpr double least_headroom = 0.005;
// ...and however erratic the driver is, it takes no more than this.
constexpr double most_headroom = 0.25;
// Steps get this much even when drawing fills the frame, so that the simulation never stops.
constexpr double least_budget = 0.03;
// A snapshot is planned at least this long before its frame, for the host to notice it and pass it on...
constexpr double least_snapshot_margin = 0.1;
// ...and at most this long, since the margin adds to the age of what is drawn.
constexpr double most_snapshot_margin = 0.5;
// Drawing may have to wait behind a batch. With three to a frame, each can also correct the estimate for the next.
constexpr double longest_batch = 1.0 / 3.0;
// How far steps may run into the next frame while the host prepares it. More would stake the frame on one forecast.
constexpr double longest_overlap = 0.5;
// The most wall time that `realtime` pacing makes up in one grant: one missed frame, and not a whole stall.
constexpr double longest_catch_up = 2.0;

// The headroom covers nine overruns in ten. Covering the outliers too would cost time in every frame.
constexpr double overrun_percentile = 0.9;
// Steps count only on the shorter of the host's recent preparation times.
constexpr double preparation_percentile = 0.25;
// Snapshots keep a wider margin than steps do: it costs no throughput, and a miss would show a stale frame.
constexpr double snapshot_delay_percentile = 0.99;
constexpr double snapshot_safety = 1.5;

}  // namespace

Milliseconds BudgetController::headroom(Milliseconds period) const {
  return std::min(least_headroom * period + overruns_.percentile(overrun_percentile), most_headroom * period);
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
    free_until += std::min(preparations_.percentile(preparation_percentile), longest_overlap * period);
  if (overlaps && settings.drawing == DrawingDevice::separate) free_until = now + period;

  const Milliseconds room =
      std::max(free_until - now - headroom(period) - situation.snapshot_cost, least_budget * period);
  grant.budget = settings.budget ? std::min(*settings.budget, period) : room;
  grant.deadline = now + situation.snapshot_cost + std::max(room, grant.budget);
  grant.limited_by_drawing = !settings.budget && room < period / 2;

  const Milliseconds margin = std::clamp(snapshot_safety * snapshot_delays_.percentile(snapshot_delay_percentile),
                                         least_snapshot_margin * period, most_snapshot_margin * period);
  grant.snapshot_by = situation.due - margin;
  return grant;
}

void BudgetController::learn(const FrameSpan& frame, std::span<const BatchSpan> batches) {
  preparations_.add(frame.submitted - frame.begun);
  if (batches.empty() || frame.grant.deadline == never) return;
  // If the drawing was finished first, it interrupted the batch and did not wait for it. Its time is then no overrun.
  const Instant ended = batches.back().times.ended;
  const Milliseconds interruption = ended > frame.drawn ? frame.drawn - frame.begun : Milliseconds{};
  overruns_.add(std::max(ended - interruption - frame.grant.deadline, Milliseconds{}));

  const auto snapshot =
      std::find_if(batches.begin(), batches.end(), [](const BatchSpan& b) { return b.snapshot.has_value(); });
  if (snapshot != batches.end()) {
    snapshot_delays_.add(std::max(snapshot->published - frame.grant.snapshot_by, Milliseconds{}));
  }
}

}  // namespace substep
