#include "telemetry/recorded_frames.hpp"

#include "base/statistics.hpp"
#include "telemetry/causes.hpp"
#include "telemetry/marks.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// The frames that a late one is compared with: enough for a median of a command that runs once in each.
constexpr std::size_t compared_frames = 9;
// These bound what a program can make this hold by making up ever new names or queues.
constexpr std::size_t most_series = 4096;
constexpr std::size_t most_followed_queues = 1024;

void add_group(CommandGroup& sum, const CommandGroup& part) {
  sum.count += part.count;
  sum.failed += part.failed;
  sum.bytes += part.bytes;
  sum.call += part.call;
  if (part.run) sum.run = sum.run.value_or(Milliseconds{}) + *part.run;
}

Milliseconds time_in_call(const CommandRecord& command) {
  return command.call ? command.call->returned - command.call->begun : Seconds{};
}

}  // namespace

std::uint64_t RecordedFrames::expect_command() {
  ++frames_.back().commands;
  ++frames_.back().awaited;
  return open_frame();
}

// Commands that were not timed are known only by their numbers, so those before the oldest timed one are left out.
std::uint64_t RecordedFrames::commands_in_flight_with(Place place, const CommandRecord& command) {
  if (in_queues_.size() > most_followed_queues) in_queues_.clear();
  std::deque<InQueue>& queue = in_queues_[command.queue];
  while (!queue.empty() && queue.front().ended <= command.times.queued) queue.pop_front();
  queue.push_back({place.sequence, command.times.ended});
  return place.sequence - std::min(queue.front().sequence, place.sequence) + 1;
}

void RecordedFrames::sum_up(Series& series, const CommandRecord& command) {
  const bool timed = !command.failed && !command.host_timed;
  add_group(series.group, {.count = 1,
                           .failed = command.failed ? 1U : 0U,
                           .bytes = command.bytes,
                           .call = time_in_call(command),
                           .run = timed ? std::optional(command.duration()) : std::nullopt});
}

void RecordedFrames::add_finished(Place place, CommandRecord command) {
  Frame& frame = frame_at(place.frame);
  FrameRecord& record = frame.record;
  Series& series = frame.series[{command.name, size_class_of(command.items, command.bytes)}];
  --frame.awaited;
  record.enqueue += time_in_call(command);
  record.in_flight = std::max(record.in_flight, commands_in_flight_with(place, command));
  record.host_timed = record.host_timed || (command.host_timed && !command.failed);
  if (!command.host_timed && !command.failed) {
    frame.has_device_time = true;
    record.queue_wait = std::max<Milliseconds>(record.queue_wait.value_or(Milliseconds{}),
                                               command.times.started - command.times.queued);
    if (series.runs_ms.size() < most_listed) series.runs_ms.push_back(command.duration().count());
  }
  if (record.commands.size() == most_listed) return sum_up(series, command);
  if (!command.host_timed && !command.failed) record.simulation += command.duration();
  record.commands.push_back(std::move(command));
}

void RecordedFrames::add_unfinished(Place place, const CommandRecord& command) {
  Frame& frame = frame_at(place.frame);
  Series& series = frame.series[{command.name, size_class_of(command.items, command.bytes)}];
  --frame.awaited;
  frame.record.enqueue += time_in_call(command);
  add_group(series.group, {.count = 1, .bytes = command.bytes, .call = time_in_call(command)});
  ++series.untimed;
}

void RecordedFrames::add_untimed(const CommandGroup& group, SizeClass size_class) {
  Frame& frame = frames_.back();
  Series& series = frame.series[{group.name, size_class}];
  frame.commands += group.count;
  frame.record.enqueue += group.call;
  add_group(series.group, group);
  series.untimed += group.count - group.failed;
}

void RecordedFrames::add_call(HostCall call, bool is_command) {
  Frame& frame = frames_.back();
  FrameRecord& record = frame.record;
  const auto add_to = [&](std::optional<Milliseconds>& sum) { sum = sum.value_or(Milliseconds{}) + call.duration(); };
  if (call.kind == HostCall::Kind::wait) add_to(record.wait);
  if (call.kind == HostCall::Kind::hold) {
    add_to(record.held);
  } else if (call.kind == HostCall::Kind::swap) {
    record.present += call.duration();
    record.swapped = true;
  } else if (!is_command) {
    record.enqueue += call.duration();
    add_group(frame.series[{call.name, {}}].group, {.count = 1, .call = call.duration()});
  }
  // A long call is what explains a frame, and often comes last.
  if (record.calls.size() < most_listed) {
    record.calls.push_back(std::move(call));
  } else if (call.duration() > record.calls.back().duration()) {
    record.calls.back() = std::move(call);
  }
}

void RecordedFrames::mark(std::string_view change) {
  add_mark(frames_.back().record.mark, change);
}

bool RecordedFrames::open_frame_is_empty() const {
  const Frame& open = frames_.back();
  return open.commands == 0 && open.record.calls.empty();
}

void RecordedFrames::end_frame(Seconds now, Ending ending) {
  now = std::max(now, last_end_);
  FrameRecord& record = frames_.back().record;
  record.frame = open_frame();
  record.begun = record.submitted = std::exchange(last_end_, now);
  record.time = now;
  record.period = rate_.period();
  record.paced = false;
  if (sees_calls_ && !record.wait) record.wait = Milliseconds{};
  const bool is_frame = ending == Ending::frame;
  if (std::exchange(last_was_frame_, is_frame) && is_frame) record.frame_time = now - record.begun;
  frames_.emplace_back();
}

FrameRecord RecordedFrames::complete(Frame frame) {
  FrameRecord& record = frame.record;
  if (usual_runs_.size() > most_series) usual_runs_.clear();
  for (auto& [key, series] : frame.series) {
    // The median, since one outlier among the samples would stand for hundreds of commands.
    if (!series.runs_ms.empty()) usual_runs_[key] = Milliseconds{percentile(std::move(series.runs_ms), 0.5)};
    if (series.group.count == 0) continue;
    if (const auto usual = usual_runs_.find(key); usual != usual_runs_.end() && series.untimed > 0) {
      add_group(series.group, {.run = usual->second * static_cast<double>(series.untimed)});
      frame.has_device_time = true;
    }
    record.simulation += series.group.run.value_or(Milliseconds{});
    if (record.groups.empty() || record.groups.back().name != key.first) record.groups.push_back({.name = key.first});
    add_group(record.groups.back(), series.group);
  }
  record.simulation_known = frame.has_device_time || frame.commands == 0;
  if (record.late()) explain_recorded_frame(recent_, record);
  if (recent_.size() == compared_frames) recent_.pop_front();
  recent_.push_back(record);
  return std::move(record);
}

std::vector<FrameRecord> RecordedFrames::take_ready() {
  std::vector<FrameRecord> ready;
  for (; frames_.size() > 1 && frames_.front().awaited == 0; frames_.pop_front(), ++first_frame_)
    ready.push_back(complete(std::move(frames_.front())));
  return ready;
}

}  // namespace substep
