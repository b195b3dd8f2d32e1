#include "telemetry/command_walk.hpp"

#include <algorithm>
#include <utility>

namespace substep {

std::vector<HostCall> waits_and_flushes(const FrameRecord& record) {
  std::vector<HostCall> calls;
  for (const HostCall& call : record.calls) {
    if (call.kind != HostCall::Kind::swap && call.kind != HostCall::Kind::build) calls.push_back(call);
  }
  std::sort(calls.begin(), calls.end(), [](const HostCall& a, const HostCall& b) { return a.returned < b.returned; });
  if (record.wait) return calls;
  for (const CommandRecord& command : record.commands) {
    if (!command.call) continue;
    const HostCall call{
        .name = command.name, .begun = command.call->begun, .returned = command.call->returned, .bytes = command.bytes};
    if (calls.empty() || call.duration() > calls.front().duration()) calls = {call};
  }
  return calls;
}

// All queues are taken to share one device, since work on any of them can hold up the others'.
CommandWalk::IdleWaits CommandWalk::idle_waits(const FrameRecord& frame) {
  std::vector<const CommandRecord*> by_start;
  for (const CommandRecord& command : frame.commands) {
    if (!command.host_timed) by_start.push_back(&command);
  }
  std::sort(by_start.begin(), by_start.end(), [](auto* a, auto* b) { return a->times.started < b->times.started; });
  const std::vector<HostCall> calls = waits_and_flushes(frame);

  IdleWaits waits;
  for (const CommandRecord* command : by_start) {
    const CommandRecord::Times& times = command->times;
    const Seconds free = std::max(times.queued, busy_until_);
    busy_until_ = std::max(busy_until_, times.ended);
    if (command->follows_unseen) continue;
    // Until it is submitted, or the program flushes or waits, the driver has not been asked to start it.
    const auto call = std::partition_point(calls.begin(), calls.end(),
                                           [&](const HostCall& each) { return each.returned < times.queued; });
    const Seconds asked =
        std::max(free, call != calls.end() ? std::min(call->begun, times.submitted) : times.submitted);
    waits.unflushed += std::max(std::min(asked, times.started) - free, Seconds{});
    waits.lags[command->name] += std::max(times.started - asked, Seconds{});
  }
  return waits;
}

void CommandWalk::pass_over(const FrameRecord& frame) {
  for (const auto& [name, lag] : idle_waits(frame).lags) last_lags_[name] = lag;
  for (const CommandRecord& command : frame.commands) {
    if (command.host_timed) continue;
    History& history = history_of(command);
    history.runs.add(command.duration());
    history.last_run = command.duration();
  }
}

Milliseconds CommandWalk::enter(const FrameRecord& frame, DelayLedger& ledger) {
  const IdleWaits waits = idle_waits(frame);
  for (const auto& [name, lag] : waits.lags) {
    const bool lasts = shares_delay(lag.count(), last_lags_.try_emplace(name, lag).first->second.count());
    ledger.add_delay(name, lasts ? Delay::late_start : Delay::lone_late_start, lag);
  }
  for (const CommandGroup& group : frame.groups) ledger.add_work(group.name, group.run.value_or(Milliseconds{}));
  for (const CommandRecord& command : frame.commands) {
    if (command.host_timed) continue;
    History& history = history_of(command);
    // Arguments can make for runs of several lengths, so what it usually takes is never more than it took.
    const Milliseconds run = command.duration();
    const Milliseconds usual = history.last_run ? std::min(history.runs.percentile(0.5), run) : run;
    ledger.add_work(command.name, usual);
    if (!history.last_run) continue;
    const bool lasts = shares_delay((run - usual).count(), (*std::exchange(history.last_run, run) - usual).count());
    ledger.add_delay(command.name, lasts ? Delay::slow_run : Delay::lone_slow_run, run - usual);
  }
  return waits.unflushed;
}

}  // namespace substep
