#include "recorder/command_causes.hpp"

#include "base/statistics.hpp"
#include "telemetry/verdict.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace substep {
namespace {

struct Habit {
  RecentTimes runs{9};
  Milliseconds last{};
};

std::map<std::string_view, Habit> habits_in(const std::deque<FrameRecord>& earlier) {
  std::map<std::string_view, Habit> habits;
  for (const FrameRecord& frame : earlier) {
    for (const CommandRecord& command : frame.commands) {
      habits[command.name].runs.add(command.duration());
      habits[command.name].last = command.duration();
    }
  }
  return habits;
}

CommandRecord::Call longest_call(const FrameRecord& record) {
  CommandRecord::Call longest;
  for (const CommandRecord& command : record.commands) {
    if (command.call && command.call->returned - command.call->begun > longest.returned - longest.begun)
      longest = *command.call;
  }
  return longest;
}

// Why the device was slow, if it was.
Verdict blame_device(const FrameRecord& record, const std::deque<FrameRecord>& earlier) {
  Verdict verdict;
  std::map<std::string_view, Habit> habits = habits_in(earlier);
  std::map<std::size_t, Seconds> busy_until;
  for (const FrameRecord& frame : earlier) {
    for (const CommandRecord& command : frame.commands) busy_until[command.queue] = command.times.ended;
  }
  const CommandRecord::Call waited = longest_call(record);
  Milliseconds usual_total{};
  for (const CommandRecord& command : record.commands) {
    if (command.host_timed) continue;
    // Before it is submitted, a command may just be unflushed. That is the driver's doing only while the host waits.
    const CommandRecord::Times& times = command.times;
    const Seconds free = std::max(times.queued, std::exchange(busy_until[command.queue], times.ended));
    const Seconds lag = std::max(times.started - std::max(times.submitted, free), Seconds{}) +
                        std::max(std::min(times.submitted, waited.returned) - std::max(free, waited.begun), Seconds{});
    verdict.consider(lag, Cause::start_lag,
                     fmt::format("'{}' waited {} to start on an idle queue", command.name, plain_ms(lag)));

    const auto habit = habits.find(command.name);
    const Milliseconds usual = habit != habits.end() ? habit->second.runs.percentile(0.5) : command.duration();
    usual_total += usual;
    if (habit == habits.end()) continue;
    const Milliseconds overrun = command.duration() - usual;
    const bool lasting = std::exchange(habit->second.last, command.duration()) - usual > overrun / 3;
    verdict.consider(overrun, lasting ? Cause::step_cost : Cause::driver_outlier,
                     fmt::format("'{}' ran for {} and usually takes {}", command.name, plain_ms(command.duration()),
                                 plain_ms(usual)));
  }
  // Work that one frame could never hold is a backlog if it came as many commands, and otherwise too long a step.
  const bool many = record.in_flight > 8;
  verdict.consider(usual_total - record.period, many ? Cause::backlog : Cause::step_cost,
                   fmt::format("{} commands queued {} of work", record.commands.size(), plain_ms(usual_total)));
  return verdict;
}

}  // namespace

void explain_commands(FrameRecord& record, const std::deque<FrameRecord>& earlier) {
  Verdict verdict = blame_device(record, earlier);
  // A call that only waited for the device is explained by the device.
  const Milliseconds explained = verdict.cost() + std::min(record.simulation, record.period);
  for (const CommandRecord& command : record.commands) {
    if (!command.call) continue;
    const Milliseconds held = command.call->returned - command.call->begun;
    verdict.consider(held - explained, Cause::blocking_call,
                     fmt::format("the call for '{}' held the host for {}", command.name, plain_ms(held)));
  }
  verdict.pass(record);
}

}  // namespace substep
