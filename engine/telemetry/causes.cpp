#include "telemetry/causes.hpp"

#include "telemetry/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep {
namespace {

constexpr Milliseconds no_time{};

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

/// The time that a frame's batches lost, by cause.
struct Losses {
  Milliseconds blocked{};
  Milliseconds lag{};
  Milliseconds lone_lag{};
  Milliseconds slower{};
  Milliseconds lone_overrun{};
  Milliseconds planned{};
  Milliseconds handoff{};
};

// A delay is a lasting one if the nearest comparable batch before or after has a third of it too. Otherwise it is an
// outlier. `delay` gives nothing for a batch that is not comparable.
template <typename Delay>
bool lasts(std::span<const BatchSpan> around, const BatchSpan& batch, double own, Delay delay) {
  const auto shared = [&](auto first, auto last) {
    const auto other = std::find_if(first, last, [&](const BatchSpan& b) { return delay(b).has_value(); });
    return other != last && delay(*other) > own / 3;
  };
  const auto place = around.begin() + (&batch - around.data());
  return shared(place + 1, around.end()) || shared(std::make_reverse_iterator(place), around.rend());
}

void add_losses(Losses& losses, const BatchSpan& batch, std::span<const BatchSpan> around, Loop loop) {
  const auto lag = [](const BatchSpan& b) { return b.depth == 1 ? std::optional(b.idle_wait.count()) : std::nullopt; };
  const auto slowdown = [&](const BatchSpan& b) {
    return std::optional(overrun_of(b, loop) / std::max(usual_length(b), Milliseconds{0.05}));
  };
  const auto snapshot_time = [](const BatchSpan& b) {
    return b.snapshot ? std::optional((b.times.ended - b.times.stepped).count()) : std::nullopt;
  };
  losses.blocked += blocked_in(batch, loop);
  (lasts(around, batch, batch.idle_wait.count(), lag) ? losses.lag : losses.lone_lag) += batch.idle_wait;

  const Milliseconds overrun = overrun_of(batch, loop);
  if (snapshot_time(batch) > (batch.usual_snapshot + overrun / 2).count()) {
    (lasts(around, batch, *snapshot_time(batch), snapshot_time) ? losses.handoff : losses.lone_overrun) += overrun;
  } else {
    (lasts(around, batch, *slowdown(batch), slowdown) ? losses.slower : losses.lone_overrun) += overrun;
  }
  losses.planned += usual_length(batch) - batch.usual_snapshot;
  losses.handoff += batch.usual_snapshot + (batch.published - batch.seen);
}

// Why the device was still busy when the frame needed it.
Verdict blame_steps(const Evidence& evidence, const FrameRecord& record) {
  const Loop loop = evidence.frame.grant.settings.loop;
  Verdict verdict;
  if (loop == Loop::wall_clock) {
    verdict.consider(record.simulation, Cause::backlog,
                     fmt::format("{} of enqueueing queued {} steps that took {} to run", plain_ms(record.enqueue),
                                 record.steps, plain_ms(record.simulation)));
    return verdict;
  }

  Losses losses;
  for (const BatchSpan& batch : evidence.batches) add_losses(losses, batch, evidence.around, loop);
  const auto consider = [&](Milliseconds cost, Cause cause, std::string_view sentence) {
    verdict.consider(cost, cause, fmt::format(fmt::runtime(sentence), plain_ms(cost), plain_ms(losses.planned)));
  };
  consider(losses.blocked, Cause::blocking_call, "an OpenCL call that should return at once held the host for {}");
  consider(losses.lag, Cause::start_lag, "flushed work waited {} to start on an idle device");
  consider(losses.lone_lag, Cause::driver_outlier, "one batch waited {} to start though its neighbours did not");
  consider(losses.lone_overrun, Cause::driver_outlier, "one batch ran {} longer than its neighbours suggest");
  consider(losses.slower, Cause::step_cost, "steps became slower and took {} more than the {} expected");
  consider(losses.handoff, Cause::handoff, "passing the snapshot on took {}");
  const Milliseconds room = std::max(record.period - evidence.usual_draw, no_time);
  verdict.consider(
      losses.planned - room, Cause::step_cost,
      fmt::format("its steps needed {} and the frame has room for {}", plain_ms(losses.planned), plain_ms(room)));
  return verdict;
}

}  // namespace

void explain(const Evidence& evidence, FrameRecord& record) {
  const FrameSpan& frame = evidence.frame;
  const Milliseconds late_start = frame.begun - std::max(frame.due, evidence.previous.presented);
  const Milliseconds outside = std::min(frame.outside, late_start);
  const bool awaited = frame.grant.awaited();
  Verdict verdict;

  // A stalled host lengthens whatever it was doing, so it goes first, and wins a near tie.
  const Milliseconds stalled = std::max(frame.stalled, awaited ? no_time : late_start - outside);
  verdict.consider(1.25 * stalled, Cause::host_descheduled,
                   fmt::format("the system did not run this program for {}", plain_ms(stalled)));
  verdict.consider(outside, frame.drained ? Cause::blocking_call : Cause::unknown,
                   fmt::format("the program spent {} between frames{}", plain_ms(frame.outside),
                               frame.drained ? " on a change that waits for the device" : " outside the pacer"));
  verdict.consider(record.draw_wait + (awaited ? late_start - outside : no_time), blame_steps(evidence, record));
  verdict.consider(1.1 * frame.pumped, Cause::blocking_call,
                   fmt::format("OpenCL calls on the frame thread took {}", plain_ms(frame.pumped)));
  verdict.consider(frame.upload, Cause::handoff, fmt::format("uploading the snapshot took {}", plain_ms(frame.upload)));

  // Under vsync a small delay anywhere costs a whole refresh, which is then spent in the swap.
  const bool missed_refresh = frame.grant.settings.vsync && record.present < 1.1 * record.period;
  const Milliseconds last_draw = evidence.previous.drawn - evidence.previous.begun;
  const bool always_slow = evidence.usual_draw > 0.8 * record.period;
  verdict.consider(
      always_slow ? std::max(record.draw, *record.frame_time - record.period - stalled)
                  : record.draw - std::min(evidence.usual_draw, last_draw),
      Cause::drawing,
      fmt::format("drawing took {} and usually takes {}", plain_ms(record.draw), plain_ms(evidence.usual_draw)));
  const Milliseconds last_present = evidence.previous.presented - evidence.previous.drawn;
  if (missed_refresh && verdict.cost() > std::max(evidence.usual_present / 2, 0.02 * record.period)) {
    verdict.consider(*record.frame_time, Verdict(verdict));
  } else {
    verdict.consider(
        record.present - (record.present > record.period ? no_time : std::min(evidence.usual_present, last_present)),
        Cause::present,
        fmt::format("the swap took {} and usually takes {}", plain_ms(record.present),
                    plain_ms(evidence.usual_present)));
  }
  verdict.pass(record);
}

}  // namespace substep
