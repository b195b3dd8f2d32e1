#include <substep/recorder.hpp>

#include "compute/events.hpp"
#include "telemetry/causes.hpp"
#include "telemetry/command_timer.hpp"
#include "telemetry/frame_history.hpp"
#include "telemetry/marks.hpp"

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
constexpr std::size_t most_in_a_frame = 4096;
constexpr std::size_t most_held = 65'536;  // Commands and frames that wait for a command to finish.
constexpr std::size_t longest_name = 100;
constexpr std::size_t most_undelivered = 16;  // Records kept for a program that never calls end_frame.
// The frames that a late one is compared with: enough for a median of a command that runs once in each.
constexpr std::size_t recent_length = 9;

}  // namespace

struct Recorder::State {
  struct Pending {
    cl::Event event;
    CommandRecord record;
    CommandObservation host;
  };
  struct Frame {
    FrameRecord record;
    std::deque<Pending> pending;
  };
  struct Queue {
    cl_command_queue handle = nullptr;  ///< Only compared.
    CommandTimer timer;
  };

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

  void cut_frame(bool by_caller) {
    const Seconds now = host_now() - origin;
    FrameRecord& record = open.record;
    record.frame = frames++;
    record.begun = record.submitted = std::exchange(last_cut, now);
    record.time = now;
    record.period = options.rate.period();
    record.paced = false;
    if (by_caller) {
      if (last_end) record.frame_time = now - *last_end;
      last_end = now;
    }
    ended.push_back(std::exchange(open, {}));
    ++held;
  }

  /// Moves a finished command into its frame's record. Returns whether it had finished.
  bool collect(Pending& pending, FrameRecord& frame) {
    cl_int status = CL_INVALID_EVENT;
    clGetEventInfo(pending.event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status > CL_COMPLETE) return false;
    pending.host.seen = host_now();
    CommandRecord& command = pending.record;
    const auto times = queues[command.queue].timer.resolve(command_times(pending.event), pending.host, origin);
    const Seconds added = pending.host.added - origin;
    command.times = times.value_or(CommandRecord::Times{added, added, added, pending.host.seen - origin});
    command.host_timed = !times;

    frame.host_timed = frame.host_timed || !times;
    if (command.call) frame.enqueue += command.call->returned - command.call->begun;
    if (times) {
      frame.simulation += command.duration();
      frame.queue_wait =
          std::max<Milliseconds>(frame.queue_wait.value_or(Milliseconds{}), times->started - times->queued);
    }
    frame.commands.push_back(std::move(command));
    return true;
  }

  /// The records of the frames whose commands have all finished.
  std::vector<FrameRecord> take_finished() {
    std::vector<FrameRecord> finished;
    for (; !ended.empty(); ended.pop_front(), --held) {
      Frame& frame = ended.front();
      for (; !frame.pending.empty(); frame.pending.pop_front(), --held) {
        if (collect(frame.pending.front(), frame.record)) continue;
        if (held < most_held) return finished;
        ++dropped;
      }
      finished.push_back(std::move(frame.record));
    }
    return finished;
  }

  static std::uint64_t most_in_flight(const FrameRecord& record) {
    std::uint64_t most = 0;
    auto oldest = record.commands.begin();
    for (auto command = oldest; command != record.commands.end(); ++command) {
      while (oldest != command && oldest->times.ended <= command->times.queued) ++oldest;
      most = std::max(most, static_cast<std::uint64_t>(command - oldest) + 1);
    }
    return most;
  }

  /// Needs `mutex`, which keeps records in order when a full frame is cut on another thread.
  void file_finished() {
    for (FrameRecord& record : take_finished()) {
      record.in_flight = most_in_flight(record);
      if (record.late()) explain_recorded_frame(recent, record);
      for (FrameFile& file : files) file.add(record);
      if (recent.size() == recent_length) recent.pop_front();
      recent.push_back(record);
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
  Frame open;
  std::deque<Frame> ended;
  std::deque<FrameRecord> recent;
  std::deque<FrameRecord> undelivered;
  std::size_t held = 0;
  std::uint64_t frames = 0;
  std::uint64_t dropped = 0;
  Seconds last_cut{};
  std::optional<Seconds> last_end;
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
  s.open.pending.push_back({.event = cl::Event(event), .record = std::move(record), .host = {called, added}});
  ++s.held;
  if (s.open.pending.size() < most_in_a_frame) return;
  s.cut_frame(false);
  s.file_finished();
}

void Recorder::mark(std::string_view change) {
  const std::lock_guard lock(state_->mutex);
  add_mark(state_->open.record.mark, change);
}

void Recorder::end_frame() {
  std::unique_lock lock(state_->mutex);
  state_->cut_frame(true);
  state_->deliver(lock);
}

void Recorder::close() {
  State& s = *state_;
  std::unique_lock lock(s.mutex);
  if (!s.open.pending.empty()) s.cut_frame(false);
  std::vector<cl::Event> awaited;
  for (const State::Frame& frame : s.ended) {
    for (const State::Pending& pending : frame.pending) awaited.push_back(pending.event);
  }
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
  return fmt::format("{} commands were left out: their events were invalid, or too many were waiting", state_->dropped);
}

}  // namespace substep
