#include "telemetry/frame_record.hpp"

#include <algorithm>
#include <array>

namespace substep {
namespace {

void accumulate(std::optional<Milliseconds>& total, const std::optional<Milliseconds>& time) {
  if (time) total = total.value_or(Milliseconds{}) + *time;
}

void add_batch(FrameRecord& record, const BatchSpan& batch) {
  const BatchTimes& times = batch.times;
  record.steps += batch.steps;
  record.in_flight = std::max(record.in_flight, batch.depth);
  record.enqueue += batch.flushed - batch.enqueued;
  record.simulation += times.simulation();
  record.host_timed = record.host_timed || times.host_timed;
  if (times.host_timed) return;

  record.queue_wait = std::max(record.queue_wait.value_or(Milliseconds{}), times.started - times.queued);
  record.readback_wait = std::max(record.readback_wait, times.readback_wait);
  accumulate(record.readback, times.readback);
  if (batch.snapshot) {
    const Milliseconds on_device = times.ended - times.stepped - times.readback.value_or(Milliseconds{});
    accumulate(record.handoff, std::max(on_device, Milliseconds{}) + (batch.published - batch.seen));
  }
}

// Steps that ended while the frame was being drawn, on the same device, held it up until then.
Milliseconds draw_wait(const FrameSpan& frame, std::span<const BatchSpan> batches) {
  Milliseconds wait{};
  if (frame.grant.settings.drawing == DrawingDevice::separate) return wait;
  for (const BatchSpan& batch : batches) {
    if (batch.times.ended < frame.drawn) wait = std::max(wait, batch.times.ended - frame.submitted);
  }
  return wait;
}

Limit find_limit(const Grant& grant, std::span<const BatchSpan> batches, std::uint64_t steps) {
  const PacingSettings& settings = grant.settings;
  if (settings.paused) return Limit::paused;
  if (settings.pacing == Pacing::fixed || steps >= settings.steps_per_frame.value_or(steps + 1)) return Limit::cap;
  const bool reached_quota = !batches.empty() && batches.back().reached_quota;
  if (settings.pacing == Pacing::realtime && (reached_quota || batches.empty())) return Limit::speed;
  if (reached_quota) return Limit::cap;
  return grant.squeezed ? Limit::drawing : Limit::budget;
}

// Why the device was still busy when the frame needed it.
Cause blame_steps(const FrameSpan& frame, std::span<const BatchSpan> batches, const FrameRecord& record,
                  Milliseconds excess) {
  if (frame.grant.settings.loop == Loop::wall_clock) return Cause::backlog;
  if (frame.grant.awaited()) return Cause::step_cost;
  const auto any = [&](auto test) { return std::any_of(batches.begin(), batches.end(), test); };
  if (any([&](const BatchSpan& b) { return b.surprise != Surprise::none && b.flushed - b.enqueued > excess; })) {
    return Cause::blocking_call;
  }
  if (any([&](const BatchSpan& b) { return b.depth == 1 && b.times.started - b.flushed > excess / 2; })) {
    return Cause::start_lag;
  }
  if (any([](const BatchSpan& b) { return b.surprise == Surprise::cost_rose; })) return Cause::step_cost;
  if (any([](const BatchSpan& b) { return b.surprise == Surprise::outlier; })) return Cause::driver_outlier;
  return record.handoff > excess / 2 ? Cause::handoff : Cause::unknown;
}

// Blames the part of the frame that grew the most, if it accounts for at least half of the excess.
Cause find_cause(const FrameSpan& frame, std::span<const BatchSpan> batches, const FrameSpan& previous,
                 const FrameRecord& record) {
  const Milliseconds excess = *record.frame_time - record.period;
  if (record.draw > 0.8 * record.period && record.draw > excess / 2) return Cause::drawing;

  const Cause steps = blame_steps(frame, batches, record, excess);
  const Milliseconds late_start = frame.begun - std::max(frame.due, previous.presented);
  const std::array<std::pair<Milliseconds, Cause>, 5> parts{{
      {late_start, frame.grant.awaited() ? steps : Cause::host_descheduled},
      {record.draw_wait, steps},
      {frame.upload, Cause::handoff},
      {record.draw - (previous.drawn - previous.begun), Cause::drawing},
      {record.present - (record.present > record.period ? Milliseconds{} : previous.presented - previous.drawn),
       Cause::present},
  }};
  const auto& [time, cause] = *std::max_element(parts.begin(), parts.end());
  return time > excess / 2 ? cause : Cause::unknown;
}

bool newer(const std::optional<SnapshotStamp>& shown, const std::optional<FrameSpan>& previous) {
  if (!shown) return false;
  if (!previous || !previous->shown) return true;
  return shown->generation != previous->shown->generation || shown->step > previous->shown->step;
}

}  // namespace

std::string_view name(Limit limit) {
  constexpr std::array<std::string_view, 5> names{"budget", "cap", "speed", "drawing", "paused"};
  return names.at(static_cast<std::size_t>(limit));
}

std::string_view name(Cause cause) {
  constexpr std::array<std::string_view, 11> names{
      "",         "backlog", "start-lag", "driver-outlier",   "blocking-call", "step-cost",
      "hand-off", "drawing", "present",   "host-descheduled", "unknown"};
  return names.at(static_cast<std::size_t>(cause));
}

FrameRecord make_record(const FrameSpan& frame, std::span<const BatchSpan> batches,
                        const std::optional<FrameSpan>& previous, Instant origin) {
  FrameRecord record;
  record.frame = frame.grant.frame;
  record.time = frame.presented - origin;
  record.period = frame.grant.settings.target_rate().period();
  if (previous && !frame.after_rest) record.frame_time = frame.presented - previous->presented;
  if (frame.grant.budget != forever) record.budget = frame.grant.budget;

  for (const BatchSpan& batch : batches) add_batch(record, batch);
  if (record.handoff) *record.handoff += frame.upload;
  record.draw_wait = draw_wait(frame, batches);
  record.draw = std::max(frame.drawn - frame.begun - record.draw_wait - frame.upload, Milliseconds{});
  record.present = frame.presented - frame.drawn;

  if (frame.shown) record.shown_step = frame.shown->step;
  record.fresh = newer(frame.shown, previous);
  if (record.fresh && frame.shown->enqueued && !frame.after_rest) {
    record.latency = frame.presented - *frame.shown->enqueued;
  }
  record.limit = find_limit(frame.grant, batches, record.steps);
  if (record.late()) record.cause = find_cause(frame, batches, *previous, record);
  return record;
}

}  // namespace substep
