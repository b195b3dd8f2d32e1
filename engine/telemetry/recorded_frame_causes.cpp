// The evidence in the frame of a program with its own loop: its commands and calls, beside those of the frames before.

#include "base/statistics.hpp"
#include "telemetry/causes.hpp"
#include "telemetry/command_totals.hpp"
#include "telemetry/command_walk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace substep {
namespace {

// A Pacer never has more batches in flight than this. A program that has is queueing ahead of the device.
constexpr double most_without_backlog = 8;
// With no more commands than this, the gaps between them are a small part of a frame.
constexpr double most_without_gaps = 100;
// A read of this size takes microseconds, so a wait in it is a wait for something else.
constexpr std::uint64_t largest_small_read = 65'536;
// Work of this many periods is more than a pause of the driver makes of an ordinary frame's.
constexpr double least_burst = 2.0;
// A missing flush also keeps the host and the device from overlapping. This lets the root cause win that tie.
constexpr double missing_flush_weight = 1.25;
// A swap that waited for just one more refresh takes a period, and this allows for waking late from that.
constexpr double longest_refresh_wait = 1.1;
// A loop that enqueues for about one period, as a share of it, is looking at the clock. It overshoots by a command.
constexpr double shortest_clocked_loop = 0.9;
constexpr double longest_clocked_loop = 1.6;

/// The commands of the name that took the device the longest, or with no device times, that came most often.
struct Heaviest {
  std::string name;
  double count = 0.0;
  Milliseconds run{};
  bool is_transfer = false;
};

Heaviest heaviest_in(const FrameRecord& record) {
  std::vector<CommandTotals> all;
  add_single_commands(all, record);
  for (const CommandGroup& group : record.groups)
    totals_named(all, group.name).run += group.run.value_or(Milliseconds{});
  const auto found = std::max_element(all.begin(), all.end(), [](const CommandTotals& a, const CommandTotals& b) {
    return std::pair(a.run, a.count) < std::pair(b.run, b.count);
  });
  return found != all.end() ? Heaviest{found->name, found->count, found->run, found->bytes > 0.0} : Heaviest();
}

/// A late frame, and what several of the rules below need to know of it.
struct LateFrame {
  LateFrame(const std::deque<FrameRecord>& earlier_frames, const FrameRecord& late)
      : earlier(earlier_frames), record(late) {
    for (const HostCall& call : waits_and_flushes(record)) {
      if (call.kind == HostCall::Kind::flush) {
        ++flushes;
        in_flushes += call.duration();
      } else if (call.kind == HostCall::Kind::wait) {
        ++waits;
        if (call.duration() > longest_wait.duration()) longest_wait = call;
      }
    }
  }

  [[nodiscard]] Milliseconds time() const { return record.frame_time.value_or(record.period); }
  [[nodiscard]] Milliseconds held() const { return record.held.value_or(Milliseconds{}); }
  [[nodiscard]] Milliseconds waited() const { return record.wait.value_or(longest_wait.duration()); }
  /// The device's time. With no timestamps, the time for which the host had to wait for it.
  [[nodiscard]] Milliseconds work() const { return record.simulation_known ? record.simulation : waited() + held(); }
  /// The host's time in the program's own code.
  [[nodiscard]] Milliseconds own() const {
    return std::max(time() - record.enqueue - held() - record.present, Milliseconds{});
  }
  /// The median of `measure` over the earlier frames, in ms. Empty if there are none.
  template <typename Measure>
  [[nodiscard]] std::optional<Milliseconds> usually(Measure measure) const {
    std::vector<double> times;
    for (const FrameRecord& frame : earlier) {
      if (frame.frame_time) times.push_back(Milliseconds(measure(frame)).count());
    }
    return times.empty() ? std::nullopt : std::optional(Milliseconds{percentile(times, 0.5)});
  }
  [[nodiscard]] bool waited_in_small_read() const {
    return longest_wait.bytes > 0 && longest_wait.bytes <= largest_small_read;
  }
  /// Such as "'read total' of 4 bytes".
  [[nodiscard]] std::string wait_name() const {
    return fmt::format(fmt::runtime(longest_wait.bytes > 0 ? "'{}' of {} bytes" : "'{}'"), longest_wait.name,
                       longest_wait.bytes);
  }

  const std::deque<FrameRecord>& earlier;
  const FrameRecord& record;
  Heaviest heaviest = heaviest_in(record);
  HostCall longest_wait;
  int waits = 0;
  int flushes = 0;
  Milliseconds in_flushes{};
};

// `--pace` cures a loop that enqueues until the clock says stop, since it then enqueues less. It cannot cure one that
// enqueues a fixed count.
std::string backlog_remedy(const LateFrame& frame, Milliseconds work) {
  const FrameRecord& record = frame.record;
  const Milliseconds enqueueing = frame.time() - frame.waited() - record.present;
  const bool one_period = enqueueing > shortest_clocked_loop * record.period &&
                          enqueueing < longest_clocked_loop * record.period && frame.own() < record.period / 2;
  const bool same_count = !frame.earlier.empty() && heaviest_in(frame.earlier.back()).count == frame.heaviest.count;
  if (same_count && !one_period) {
    return fmt::format(
        "The count is the same in each frame so --pace cannot help: in the code enqueue at most {:.0f} in a frame and "
        "leave the rest for later frames or do the work in fewer or cheaper launches.",
        std::max(std::floor(frame.heaviest.count * (record.period / work)), 1.0));
  }
  if (record.held) {
    return fmt::format(
        "--pace has cut the wait to {} but the loop first enqueues for {}: in the code end it that much sooner.",
        plain_ms(frame.waited()), plain_ms(enqueueing));
  }
  return "If the loop enqueues until a time is up then `substep record --pace 8` cures it. In the code: count finished "
         "work and keep only a few milliseconds of it in the queue.";
}

// More work than one frame can hold.
void blame_work(const LateFrame& frame, Milliseconds usual_work, Verdict& verdict) {
  const FrameRecord& record = frame.record;
  const Heaviest& heaviest = frame.heaviest;
  const Milliseconds excess = (record.simulation_known ? usual_work : frame.work()) - record.period;
  const bool queued_ahead = static_cast<double>(record.in_flight) > most_without_backlog;
  if ((queued_ahead && heaviest.count > most_without_backlog) || (record.held && heaviest.count > 1)) {
    // The host's time in calls has the gaps between commands too, which no timestamp covers. What it has beyond the
    // usual is some other cause's.
    const auto time_in_calls = [](const FrameRecord& each) {
      return each.enqueue + each.held.value_or(Milliseconds{});
    };
    const Milliseconds in_calls = time_in_calls(record);
    const Milliseconds with_gaps = heaviest.count > most_without_gaps || record.held
                                       ? std::min(in_calls, frame.usually(time_in_calls).value_or(in_calls))
                                       : Milliseconds{};
    const Milliseconds work = std::max(frame.work(), with_gaps);
    verdict.consider(std::max(excess, with_gaps - record.period), Cause::backlog,
                     fmt::format("{:.0f} commands of '{}' queued {} of work and {} waited {} for it", heaviest.count,
                                 heaviest.name, plain_ms(work), frame.waits > 0 ? frame.wait_name() : "the host",
                                 plain_ms(frame.waits > 0 ? frame.waited() : in_calls)),
                     backlog_remedy(frame, work));
  } else if (record.simulation_known) {
    verdict.consider(
        excess, Cause::step_cost,
        fmt::format("the device worked for {} and '{}' took {} of that", plain_ms(frame.work()), heaviest.name,
                    plain_ms(heaviest.run)),
        heaviest.is_transfer ? "Move fewer bytes or move them through pinned memory or keep them on the device." : "");
  } else {
    verdict.consider(excess, Cause::step_cost,
                     fmt::format("the host waited {} for the device", plain_ms(frame.work())));
  }
}

// Work that comes in bursts would fit if the host did not stop for it.
void blame_small_read(const LateFrame& frame, Verdict& verdict) {
  if (!frame.waited_in_small_read() || frame.heaviest.is_transfer || frame.work() < least_burst * frame.record.period)
    return;
  const std::optional<Milliseconds> usual = frame.usually([](const FrameRecord& each) { return each.simulation; });
  if (!frame.record.simulation_known || !usual || *usual > frame.record.period) return;
  verdict.consider(std::min(frame.longest_wait.duration(), frame.work()), Cause::readback,
                   fmt::format("{} waited {} behind '{}' and the read itself is not slow", frame.wait_name(),
                               plain_ms(frame.longest_wait.duration()), frame.heaviest.name));
}

// The host and the device each fit in a frame, and took turns.
void blame_taking_turns(const LateFrame& frame, Milliseconds unflushed, Verdict& verdict) {
  const FrameRecord& record = frame.record;
  const Milliseconds lost = std::min({frame.own(), frame.waited(), frame.work()});
  verdict.consider(missing_flush_weight * std::min(unflushed, lost), Cause::flush,
                   fmt::format("commands lay unflushed for {} with the device idle and {} then waited {} for them",
                               plain_ms(unflushed), frame.wait_name(), plain_ms(frame.waited())));
  if (!record.wait || frame.work() > record.period || frame.own() > record.period) return;
  const bool small = frame.waited_in_small_read();
  verdict.consider(
      std::min(lost, frame.own() + frame.work() - record.period), small ? Cause::readback : Cause::blocking_call,
      fmt::format("the host worked for {} and stood still for {} in {} while the device worked", plain_ms(frame.own()),
                  plain_ms(frame.waited()), frame.wait_name()),
      small ? "" : "Enqueue and flush before the host's own work and wait after it so that the two overlap.");
}

// Time in calls that the device does not account for. One that only waited for the device is explained by that.
void blame_calls(const LateFrame& frame, Verdict& verdict) {
  const FrameRecord& record = frame.record;
  const Milliseconds explained = verdict.cost() + std::min(frame.work(), record.period);
  DelayLedger ledger;
  for (const CommandRecord& command : record.commands) {
    if (command.call)
      ledger.add_delay(command.name, Delay::blocked_call, command.call->returned - command.call->begun - explained);
  }
  const Verdict blocked = ledger.largest_delay();
  verdict.consider(blocked.cost(), blocked);

  Milliseconds building{};
  for (const HostCall& call : record.calls)
    building += call.kind == HostCall::Kind::build ? call.duration() : Milliseconds{};
  verdict.consider(building, Cause::blocking_call, fmt::format("clBuildProgram took {}", plain_ms(building)),
                   "Build programs before the loop or on another thread.");
  verdict.consider(frame.in_flushes - explained, Cause::flush,
                   fmt::format("{} calls of clFlush held the host for {}", frame.flushes, plain_ms(frame.in_flushes)),
                   "Flush once after each batch of commands and not after every one.");
  if (frame.waits > most_without_backlog) {
    verdict.consider(frame.waited() - explained, Cause::blocking_call,
                     fmt::format("the host waited {} times for {} in all while the device worked for {}", frame.waits,
                                 plain_ms(frame.waited()), plain_ms(frame.work())),
                     "Each wait leaves the device idle: enqueue the whole frame and wait once.");
  }
  // A Recorder sees every command, so its share is judged above.
  if (!record.wait) return;
  const Milliseconds enqueueing = record.enqueue - frame.waited() - frame.in_flushes - building;
  verdict.consider(enqueueing - std::max({explained, frame.work(), record.period}), Cause::blocking_call,
                   fmt::format("enqueues held the host for {}", plain_ms(enqueueing)),
                   "Use fewer and larger launches and transfer through pinned memory.");
}

void blame_host(const LateFrame& frame, Verdict& verdict) {
  const FrameRecord& record = frame.record;
  // A Recorder does not see clFinish, so the device's time may be hiding in the program's.
  const Milliseconds own = record.wait ? frame.own() : frame.own() - frame.work() - verdict.cost();
  verdict.consider(own - record.period, Cause::host_work,
                   fmt::format("the program spent {} outside OpenCL", plain_ms(own)));
  if (!record.swapped) return;
  // Under vsync a small delay anywhere costs a whole refresh, which is then spent in the swap.
  if (record.present < longest_refresh_wait * record.period && frame.time() - record.present > record.period)
    return verdict.consider(verdict.cost() + record.present, Verdict(verdict));
  const Milliseconds other_work = frame.time() - record.present;
  verdict.consider(std::min(record.present, frame.time() - std::max({other_work, frame.work(), record.period})),
                   Cause::present, fmt::format("the swap took {}", plain_ms(record.present)));
}

}  // namespace

void explain_recorded_frame(const std::deque<FrameRecord>& earlier, FrameRecord& record) {
  CommandWalk walk;
  for (const FrameRecord& frame : earlier) walk.pass_over(frame);
  DelayLedger ledger;
  const Milliseconds unflushed = walk.enter(record, ledger);

  const LateFrame frame(earlier, record);
  Verdict verdict = ledger.largest_delay();
  blame_work(frame, ledger.usual_total(), verdict);
  blame_small_read(frame, verdict);
  blame_taking_turns(frame, unflushed, verdict);
  blame_calls(frame, verdict);
  blame_host(frame, verdict);
  verdict.write_to(record);
  const auto was_sampled = [](const CommandGroup& group) { return group.run.has_value(); };
  if (record.cause == Cause::unknown && record.wait && std::ranges::any_of(record.groups, was_sampled))
    record.remedy = "Some commands were not timed: record again with --every-command.";
}

}  // namespace substep
