#include <substep/recorder.hpp>

#include "compute/events.hpp"
#include "telemetry/command_timer.hpp"
#include "telemetry/frame_history.hpp"
#include "telemetry/recorded_frames.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <list>
#include <mutex>
#include <utility>
#include <vector>

namespace substep {
namespace {

// These bound the memory that a program can make the Recorder hold, and are far above what a frame loop needs.
constexpr std::size_t most_held = 65'536;  // Commands and frames that wait for a command to finish.
constexpr std::size_t longest_name = 100;
constexpr std::size_t most_undelivered = 16;  // Records kept for a program that never calls end_frame.

}  // namespace

struct Recorder::State {
  struct Pending {
    cl::Event event;
    CommandRecord record;
    CommandObservation host;
    std::uint64_t sequence = 0;
    std::uint64_t frame = 0;
  };
  struct Queue {
    cl_command_queue handle = nullptr;  ///< Only compared.
    CommandTimer timer;
    std::uint64_t commands = 0;
  };
  using Ending = RecordedFrames::Ending;

  explicit State(RecorderOptions recorder_options) : options(std::move(recorder_options)) {
    if (!(options.rate.value > 0.0)) throw InputError("a recorder's rate must be more than 0 Hz");
    if (options.capture) files.emplace_back(*options.capture, FrameFormat::capture, options.properties);
    if (options.trace) files.emplace_back(*options.trace, FrameFormat::trace, options.properties);
  }

  std::size_t queue_of(cl_event event) {
    cl_command_queue handle = nullptr;
    clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, nullptr);
    const auto found = std::find_if(queues.begin(), queues.end(), [&](const Queue& q) { return q.handle == handle; });
    const auto index = static_cast<std::size_t>(found - queues.begin());
    if (found == queues.end()) queues.push_back({.handle = handle});
    return index;
  }

  void place_in_frame(Pending command) {
    if (pending.size() < most_held) {
      command.frame = frames.expect_command();
      pending.push_back(std::move(command));
      return;
    }
    const CommandRecord& record = command.record;
    const Milliseconds call = record.call ? record.call->returned - record.call->begun : Seconds{};
    frames.add_untimed({.name = record.name, .count = 1, .bytes = record.bytes, .call = call},
                       size_class_of(0, record.bytes));
  }

  /// Until the first end_frame, nothing says whether the program has frames. One that has none gets rows which are
  /// short enough to list every command.
  void place_first_commands(bool as_rows) {
    for (Pending& command : std::exchange(before_first_frame, {})) {
      const Instant added = command.host.added;
      place_in_frame(std::move(command));
      if (as_rows && frames.commands_in_open_frame() == RecordedFrames::most_listed)
        frames.end_frame(added - origin, Ending::only_a_row);
    }
  }

  /// Hands a finished command to its frame. Returns whether it had finished.
  bool collect(Pending& command) {
    cl_int status = CL_INVALID_EVENT;
    clGetEventInfo(command.event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status > CL_COMPLETE) return false;
    command.host.seen = host_now();
    command.record.failed = status < CL_COMPLETE;
    queues[command.record.queue].timer.set_times(command.record, command_times(command.event), command.host, origin);
    frames.add_finished({command.frame, command.sequence}, std::move(command.record));
    return true;
  }

  void collect_finished() {
    for (; !pending.empty(); pending.pop_front()) {
      Pending& oldest = pending.front();
      if (collect(oldest)) continue;
      if (frames.waiting_frames() < most_held) return;
      frames.add_unfinished({oldest.frame, oldest.sequence}, oldest.record);
    }
  }

  /// Needs `mutex`, which keeps records in order when a row is ended on another thread.
  void file_finished() {
    collect_finished();
    for (FrameRecord& record : frames.take_ready()) {
      for (FrameFile& file : files) file.add(record);
      // A program that never ends a frame gets its files, and only the last few records.
      if (undelivered.size() >= most_undelivered && !undelivered.front().frame_time) undelivered.pop_front();
      undelivered.push_back(std::move(record));
    }
  }

  void deliver(std::unique_lock<std::mutex>& lock) {
    file_finished();
    std::deque<FrameRecord> records = std::exchange(undelivered, {});
    lock.unlock();
    for (FrameRecord& record : records) {
      const FrameRecord& kept = history.add(std::move(record));
      if (options.on_frame) options.on_frame(kept);
    }
  }

  RecorderOptions options;
  Instant origin = host_now();
  std::list<FrameFile> files;
  FrameHistory history;

  std::mutex mutex;
  std::vector<Queue> queues;
  RecordedFrames frames{options.rate, false};
  bool has_frames = false;
  std::deque<Pending> before_first_frame;
  std::deque<Pending> pending;
  std::deque<FrameRecord> undelivered;
  std::uint64_t dropped = 0;
};

Recorder::Event::~Event() {
  if (event_ == nullptr) return;  // The enqueue failed.
  recorder_.add(name_, event_, bytes_, called_);
  clReleaseEvent(event_);
}

Recorder::Recorder(RecorderOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Recorder::~Recorder() {
  try {
    close();
  } catch (const std::exception& error) {
    // Nobody is left to catch it. A program that wants to calls close() itself.
    std::fprintf(stderr, "substep: the end of a recording was lost: %s\n", error.what());
  }
}

void Recorder::add(std::string_view name, cl_event event, std::uint64_t bytes, std::optional<Instant> called) {
  const Instant added = host_now();
  State& s = *state_;
  const std::lock_guard lock(s.mutex);
  if (event == nullptr || clRetainEvent(event) != CL_SUCCESS) {
    ++s.dropped;
    return;
  }
  CommandRecord record{.name = std::string(name.substr(0, longest_name)), .queue = s.queue_of(event), .bytes = bytes};
  if (called) record.call = {*called - s.origin, added - s.origin};
  const std::uint64_t sequence = s.queues[record.queue].commands++;
  State::Pending command{.record = std::move(record), .host = {called, added}, .sequence = sequence};
  command.event() = event;
  if (s.has_frames) {
    if (s.pending.size() >= most_held) s.collect_finished();
    return s.place_in_frame(std::move(command));
  }
  s.before_first_frame.push_back(std::move(command));
  if (s.before_first_frame.size() < most_held) return;
  s.collect_finished();
  s.place_first_commands(true);
  s.file_finished();
}

void Recorder::mark(std::string_view change) {
  const std::lock_guard lock(state_->mutex);
  state_->frames.mark(change);
}

void Recorder::end_frame() {
  std::unique_lock lock(state_->mutex);
  state_->has_frames = true;
  state_->place_first_commands(false);
  state_->frames.end_frame(host_now() - state_->origin, State::Ending::frame);
  state_->deliver(lock);
}

void Recorder::close() {
  State& s = *state_;
  std::unique_lock lock(s.mutex);
  s.collect_finished();
  s.place_first_commands(true);
  if (!s.frames.open_frame_is_empty()) s.frames.end_frame(host_now() - s.origin, State::Ending::only_a_row);
  std::vector<cl::Event> awaited;
  awaited.reserve(s.pending.size());
  for (const State::Pending& command : s.pending) awaited.push_back(command.event);
  // A command may be waiting for a thread that is about to add one of its own, so the wait is outside the lock.
  lock.unlock();
  for (cl::Event& event : awaited) clWaitForEvents(1, &event());
  lock.lock();
  s.deliver(lock);
  for (FrameFile& file : s.files) file.close();
}

const std::deque<FrameRecord>& Recorder::history() const {
  return state_->history.records();
}

PacingSummary Recorder::summary() const {
  return state_->history.summary();
}

std::optional<std::string> Recorder::problem() const {
  for (const FrameFile& file : state_->files) {
    if (auto problem = file.problem()) return problem;
  }
  const std::lock_guard lock(state_->mutex);
  if (state_->dropped == 0) return std::nullopt;
  return fmt::format("{} commands were left out: their events were invalid", state_->dropped);
}

}  // namespace substep
