// The evidence in a Pacer's frame: its batches, and the host's own part in drawing and presenting it.

#include "telemetry/causes.hpp"
#include "telemetry/delay_ledger.hpp"
#include "telemetry/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

namespace substep {
namespace {

constexpr Milliseconds no_time{};
// A slowdown is a ratio, and against anything shorter than this it would be a ratio of launch noise.
constexpr Milliseconds shortest_compared_batch{0.05};
// A stalled host, or one held in an OpenCL call, lengthens whatever else was being measured by about as much. These
// weights let the root cause win that near tie.
constexpr double stall_weight = 1.25;
constexpr double pumping_weight = 1.1;
// Drawing that usually takes this share of the period leaves too little for any jitter, and is itself the cause.
constexpr double always_slow_share = 0.8;
// A swap that waited for just one more refresh takes a period, and this allows for waking late from that.
constexpr double one_refresh_wait = 1.1;
// A smaller delay, as a share of the period, is noise, and is not blamed for a missed refresh.
constexpr double least_blamed_share = 0.02;

Milliseconds usual_length(const BatchSpan& batch) {
  return batch.usual_simulation.value_or(batch.times.simulation()) + batch.usual_snapshot;
}

// Host time in a batch's calls, beyond the time that the batch takes on the device. finish-each waits there on purpose.
Milliseconds blocked_in(const BatchSpan& batch, Loop loop) {
  return loop == Loop::finish_each ? no_time : std::max(batch.flushed - batch.enqueued - usual_length(batch), no_time);
}

// A call that blocks leaves the device idle within the batch, which is not the device's fault.
Milliseconds overrun_of(const BatchSpan& batch, Loop loop) {
  const Milliseconds length = batch.times.ended - batch.times.started;
  return std::max(length - usual_length(batch) - blocked_in(batch, loop), no_time);
}

// Whether the nearest comparable batch before or after shares the delay. `measure` gives nothing for a batch that is
// not comparable.
template <typename Measure>
bool lasts(std::span<const BatchSpan> around, const BatchSpan& batch, double own, Measure measure) {
  const auto shared = [&](const auto& first, const auto& last) {
    const auto other = std::find_if(first, last, [&](const BatchSpan& b) { return measure(b).has_value(); });
    return other != last && shares_delay(own, measure(*other).value_or(0.0));
  };
  const auto place = around.begin() + (&batch - around.data());
  return shared(place + 1, around.end()) || shared(std::make_reverse_iterator(place), around.rend());
}

void enter_batch(DelayLedger& ledger, const BatchSpan& batch, std::span<const BatchSpan> around, Loop loop) {
  const auto lag = [](const BatchSpan& b) { return b.depth == 1 ? std::optional(b.idle_wait.count()) : std::nullopt; };
  const auto slowdown = [&](const BatchSpan& b) {
    return std::optional(overrun_of(b, loop) / std::max(usual_length(b), shortest_compared_batch));
  };
  const auto snapshot_time = [](const BatchSpan& b) {
    return b.snapshot ? std::optional((b.times.ended - b.times.stepped).count()) : std::nullopt;
  };
  const auto add = [&](Delay delay, Milliseconds time) { ledger.add_delay(DelayLedger::batches, delay, time); };

  ledger.add_work(DelayLedger::batches, usual_length(batch) - batch.usual_snapshot);
  add(Delay::blocked_call, blocked_in(batch, loop));
  add(lasts(around, batch, batch.idle_wait.count(), lag) ? Delay::late_start : Delay::lone_late_start, batch.idle_wait);
  add(Delay::slow_snapshot, batch.usual_snapshot + (batch.published - batch.seen));

  // The overrun belongs to the snapshot if most of it fell there.
  const Milliseconds overrun = overrun_of(batch, loop);
  if (snapshot_time(batch) > (batch.usual_snapshot + overrun / 2).count()) {
    add(lasts(around, batch, *snapshot_time(batch), snapshot_time) ? Delay::slow_snapshot : Delay::lone_slow_run,
        overrun);
  } else {
    add(lasts(around, batch, *slowdown(batch), slowdown) ? Delay::slow_run : Delay::lone_slow_run, overrun);
  }
}

// Why the device was still busy when the frame needed it.
Verdict blame_steps(const Evidence& evidence, const FrameRecord& record) {
  const Loop loop = evidence.frame.grant.settings.loop;
  if (loop == Loop::wall_clock) {
    Verdict backlog;
    backlog.consider(record.simulation, Cause::backlog,
                     fmt::format("{} of enqueueing queued {} steps that took {} to run", plain_ms(record.enqueue),
                                 record.steps, plain_ms(record.simulation)));
    return backlog;
  }

  DelayLedger ledger;
  for (const BatchSpan& batch : evidence.batches) enter_batch(ledger, batch, evidence.around, loop);
  Verdict verdict = ledger.largest_delay();
  const Milliseconds needed = ledger.usual_total();
  const Milliseconds room = std::max(record.period - evidence.usual_draw, no_time);
  verdict.consider(needed - room, Cause::step_cost,
                   fmt::format("its steps needed {} and the frame has room for {}", plain_ms(needed), plain_ms(room)));
  return verdict;
}

// Every time that is measured on a shared GPU includes the other program's turns, so those causes are only symptoms.
void blame_other_program(Milliseconds wait_for_turn, FrameRecord& record) {
  constexpr std::array on_the_gpu{Cause::start_lag, Cause::driver_outlier, Cause::step_cost, Cause::handoff,
                                  Cause::drawing};
  if (std::find(on_the_gpu.begin(), on_the_gpu.end(), record.cause) == on_the_gpu.end()) return;
  Verdict verdict;
  verdict.consider(
      forever, Cause::shared_gpu,
      fmt::format("another program is using the GPU so work waits {} for each turn and steps took {} and drawing {}",
                  plain_ms(wait_for_turn), plain_ms(record.simulation), plain_ms(record.draw)));
  verdict.write_to(record);
}

}  // namespace

void explain_paced_frame(const Evidence& evidence, FrameRecord& record) {
  const FrameSpan& frame = evidence.frame;
  const Milliseconds late_start = frame.begun - std::max(frame.due, evidence.previous.presented);
  const Milliseconds outside = std::min(frame.outside, late_start);
  const bool awaited = frame.grant.awaited();
  Verdict verdict;

  const Milliseconds stalled = std::max(frame.stalled, awaited ? no_time : late_start - outside);
  verdict.consider(stall_weight * stalled, Cause::host_descheduled,
                   fmt::format("the system did not run this program for {}", plain_ms(stalled)));
  verdict.consider(outside, frame.drained ? Cause::blocking_call : Cause::unknown,
                   fmt::format("the program spent {} between frames{}", plain_ms(frame.outside),
                               frame.drained ? " on a change that waits for the device" : " outside the pacer"));
  verdict.consider(record.draw_wait + (awaited ? late_start - outside : no_time), blame_steps(evidence, record));
  verdict.consider(pumping_weight * frame.pumped, Cause::blocking_call,
                   fmt::format("OpenCL calls on the frame thread took {}", plain_ms(frame.pumped)));
  verdict.consider(frame.upload, Cause::handoff, fmt::format("uploading the snapshot took {}", plain_ms(frame.upload)));

  // Under vsync a small delay anywhere costs a whole refresh, which is then spent in the swap.
  const bool missed_refresh = frame.grant.settings.vsync && record.present < one_refresh_wait * record.period;
  const Milliseconds last_draw = evidence.previous.drawn - evidence.previous.begun;
  const bool always_slow = evidence.usual_draw > always_slow_share * record.period;
  verdict.consider(
      always_slow ? std::max(record.draw, *record.frame_time - record.period - stalled)
                  : record.draw - std::min(evidence.usual_draw, last_draw),
      Cause::drawing,
      fmt::format("drawing took {} and usually takes {}", plain_ms(record.draw), plain_ms(evidence.usual_draw)));
  const Milliseconds last_present = evidence.previous.presented - evidence.previous.drawn;
  if (missed_refresh && verdict.cost() > std::max(evidence.usual_present / 2, least_blamed_share * record.period)) {
    verdict.consider(*record.frame_time, Verdict(verdict));
  } else {
    verdict.consider(
        record.present - (record.present > record.period ? no_time : std::min(evidence.usual_present, last_present)),
        Cause::present,
        fmt::format("the swap took {} and usually takes {}", plain_ms(record.present),
                    plain_ms(evidence.usual_present)));
  }
  verdict.write_to(record);
  if (evidence.wait_for_turn) blame_other_program(*evidence.wait_for_turn, record);
}

}  // namespace substep
