#include "telemetry/frame_record.hpp"

#include "telemetry/clock_alignment.hpp"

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
  accumulate(record.estimate, batch.usual_simulation);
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

void add_commands(std::vector<CommandRecord>& commands, const BatchSpan& batch, Instant origin) {
  const BatchTimes& times = batch.times;
  const Seconds queued = times.queued - origin;
  const CommandRecord command{
      .kind = CommandRecord::Kind::steps,
      .name = batch.steps > 0 ? "steps" : "slice",
      .call = CommandRecord::Call{batch.enqueued - origin, batch.flushed - origin},
      .times = {queued, times.submitted - origin, times.started - origin, times.stepped - origin},
      .host_timed = times.host_timed,
      .steps = static_cast<double>(batch.steps),
      .estimate = batch.usual_simulation};
  commands.push_back(command);
  if (batch.snapshot) {
    commands.push_back({.kind = CommandRecord::Kind::snapshot,
                        .name = "snapshot",
                        .times = {queued, command.times.submitted, command.times.ended, times.ended - origin},
                        .host_timed = times.host_timed,
                        .bytes = batch.snapshot->bytes,
                        .snapshot_step = batch.snapshot->step,
                        .estimate = batch.usual_snapshot});
  }
  for (const CommandRecord& sample : times.samples) commands.emplace_back(sample).times = shifted(sample.times, queued);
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
  return grant.limited_by_drawing ? Limit::drawing : Limit::budget;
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

FrameRecord make_record(const FrameSpan& frame, std::span<const BatchSpan> batches,
                        const std::optional<FrameSpan>& previous, Instant origin) {
  FrameRecord record;
  record.frame = frame.grant.frame;
  record.time = frame.presented - origin;
  record.period = frame.grant.settings.target_rate().period();
  if (previous && !frame.after_rest) record.frame_time = frame.presented - previous->presented;
  if (frame.on_screen) record.to_screen = *frame.on_screen - frame.swapped;
  if (record.frame_time && frame.on_screen && previous->on_screen) {
    record.display_time = *frame.on_screen - *previous->on_screen;
  }
  if (frame.grant.budget != forever) record.budget = frame.grant.budget;

  for (const BatchSpan& batch : batches) {
    add_batch(record, batch);
    add_commands(record.commands, batch, origin);
  }
  record.begun = frame.begun - origin;
  record.submitted = frame.submitted - origin;
  record.mark = frame.mark;
  if (record.handoff) *record.handoff += frame.upload;
  record.draw_wait = draw_wait(frame, batches);
  record.draw = std::max(frame.drawn - frame.begun - record.draw_wait - frame.upload, Milliseconds{});
  record.present = frame.presented - frame.drawn;

  if (frame.shown) record.shown_step = frame.shown->step;
  record.shown_time = frame.shown_time;
  record.fresh = newer(frame.shown, previous);
  if (record.fresh && frame.shown->enqueued && !frame.after_rest) {
    record.latency = frame.seen() - *frame.shown->enqueued;
  }
  record.limit = find_limit(frame.grant, batches, record.steps);
  return record;
}

}  // namespace substep
