// The evidence in a Recorder's frame: each command, beside the earlier ones of its name.

#include "base/statistics.hpp"
#include "telemetry/causes.hpp"
#include "telemetry/delay_ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace substep {
namespace {

// Enough runs for a median that a few outliers do not move, and few enough to follow a change within a few frames.
constexpr std::size_t usual_run_samples = 9;
// A Pacer never has more batches in flight than this. A program that has is queueing ahead of the device.
constexpr std::uint64_t most_without_backlog = 8;

/// The earlier commands of one name.
struct CommandHistory {
  RecentTimes runs{usual_run_samples};
  std::optional<Milliseconds> last_run;
  std::optional<Milliseconds> last_lag;
};

Milliseconds call_length(const CommandRecord::Call& call) {
  return call.returned - call.begun;
}

CommandRecord::Call longest_call(const FrameRecord& record) {
  CommandRecord::Call longest;
  for (const CommandRecord& command : record.commands) {
    if (command.call && call_length(*command.call) > call_length(longest)) longest = *command.call;
  }
  return longest;
}

/// Follows the queues through a series of frames.
class CommandWalk {
 public:
  void pass_over(const FrameRecord& frame) {
    const CommandRecord::Call waiting = longest_call(frame);
    for (const CommandRecord& command : frame.commands) {
      CommandHistory& history = histories_[command.name];
      history.runs.add(command.duration());
      history.last_run = command.duration();
      const Milliseconds lag = start_lag(command, waiting);
      if (!command.host_timed) history.last_lag = lag;
    }
  }

  void enter(const FrameRecord& frame, DelayLedger& ledger) {
    const CommandRecord::Call waiting = longest_call(frame);
    for (const CommandRecord& command : frame.commands) {
      if (command.host_timed) continue;
      CommandHistory& history = histories_[command.name];
      const Milliseconds lag = start_lag(command, waiting);
      const bool lag_lasts = shares_delay(lag.count(), std::exchange(history.last_lag, lag).value_or(lag).count());
      ledger.add_delay(command.name, lag_lasts ? Delay::late_start : Delay::lone_late_start, lag);

      const Milliseconds usual = history.last_run ? history.runs.percentile(0.5) : command.duration();
      ledger.add_work(command.name, usual);
      if (!history.last_run) continue;
      const Milliseconds overrun = command.duration() - usual;
      const bool overrun_lasts = shares_delay(overrun.count(), (*history.last_run - usual).count());
      history.last_run = command.duration();
      ledger.add_delay(command.name, overrun_lasts ? Delay::slow_run : Delay::lone_slow_run, overrun);
    }
  }

 private:
  // Before it is submitted, a command may just be unflushed. That is the driver's doing only while the host is waiting.
  Milliseconds start_lag(const CommandRecord& command, const CommandRecord::Call& waiting) {
    const CommandRecord::Times& times = command.times;
    const Seconds free = std::max(times.queued, std::exchange(busy_until_[command.queue], times.ended));
    return std::max(times.started - std::max(times.submitted, free), Seconds{}) +
           std::max(std::min(times.submitted, waiting.returned) - std::max(free, waiting.begun), Seconds{});
  }

  std::map<std::string_view, CommandHistory> histories_;
  std::map<std::size_t, Seconds> busy_until_;  ///< For each queue.
};

}  // namespace

void explain_recorded_frame(const std::deque<FrameRecord>& earlier, FrameRecord& record) {
  CommandWalk walk;
  for (const FrameRecord& frame : earlier) walk.pass_over(frame);
  DelayLedger ledger;
  walk.enter(record, ledger);

  Verdict verdict = ledger.largest_delay();
  // Work that one frame could never hold is a backlog if it came as many commands, and otherwise too long a step.
  verdict.consider(
      ledger.usual_total() - record.period, record.in_flight > most_without_backlog ? Cause::backlog : Cause::step_cost,
      fmt::format("{} commands queued {} of work", record.commands.size(), plain_ms(ledger.usual_total())));

  // A call that only waited for the device is explained by the device.
  const Milliseconds explained = verdict.cost() + std::min(record.simulation, record.period);
  DelayLedger calls;
  for (const CommandRecord& command : record.commands) {
    if (command.call) calls.add_delay(command.name, Delay::blocked_call, call_length(*command.call) - explained);
  }
  const Verdict blocked = calls.largest_delay();
  verdict.consider(blocked.cost(), blocked);
  verdict.write_to(record);
}

}  // namespace substep
