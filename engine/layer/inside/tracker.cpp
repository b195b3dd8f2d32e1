#include "layer/inside/tracker.hpp"

#include "base/clock.hpp"
#include "layer/inside/platform.hpp"

#include <utility>

namespace substep::layer {
namespace {

// These bound the memory that a program can make the layer hold. Past the first, commands are only counted.
constexpr std::size_t most_timed_commands = 65'536;
constexpr std::size_t most_kernel_names = 4096;
// The weight of the latest run in a series' cost. One outlier then fades within a few commands.
constexpr double cost_learning_rate = 0.3;

// A hold sleeps for this share of the limit between looks, while the queue has other work to go on with.
constexpr double looks_per_limit = 16.0;
constexpr Milliseconds shortest_look_interval{0.03};
// A hold is given up if the oldest command takes this long, and several times what it should. It must then be waiting
// for something that the layer cannot see.
constexpr Seconds least_hold_patience{2.0};
constexpr double patience_per_cost = 4.0;

std::atomic<Tracker*> process_tracker{nullptr};

CommandTimes profiled_times(cl_event event) {
  const auto timestamp = [&](cl_profiling_info which) -> std::uint64_t {
    cl_ulong value = 0;
    return below.clGetEventProfilingInfo(event, which, sizeof value, &value, nullptr) == CL_SUCCESS ? value : 0;
  };
  return {timestamp(CL_PROFILING_COMMAND_QUEUED), timestamp(CL_PROFILING_COMMAND_SUBMIT),
          timestamp(CL_PROFILING_COMMAND_START), timestamp(CL_PROFILING_COMMAND_END)};
}

/// Empty while the command is still to finish.
std::optional<Message> outcome_of(cl_event event) {
  cl_int status = CL_INVALID_EVENT;
  below.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  if (status > CL_COMPLETE) return std::nullopt;
  Message message{.kind = Message::Kind::finished, .returned = host_now()};
  if (status == CL_COMPLETE) {
    message.times = profiled_times(event);
  } else {
    message.outcome = Message::Outcome::failed;
  }
  return message;
}

/// The answer to a clGet*Info call that gives text.
template <typename Function, typename Object>
std::string info_text(Function function, Object object, cl_uint what) {
  std::size_t size = 0;
  if (function(object, what, 0, nullptr, &size) != CL_SUCCESS) return "";
  std::string text(size, '\0');
  function(object, what, size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

/// Lets go of a lock for as long as it lives.
class Unlocked {
 public:
  explicit Unlocked(std::unique_lock<std::mutex>& lock) : lock_(lock) { lock_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock_.lock(); }

 private:
  std::unique_lock<std::mutex>& lock_;
};

}  // namespace

thread_local bool Tracker::in_callback = false;

Tracker* Tracker::existing() {
  return process_tracker.load(std::memory_order_acquire);
}

Tracker& Tracker::instance() {
  if (Tracker* tracker = existing()) return *tracker;
  static std::mutex creation;
  const std::lock_guard lock(creation);
  if (existing() == nullptr) process_tracker = new Tracker;
  static std::once_flag once;
  std::call_once(once, [] {
    call_after_fork([] {  // The child needs a ring of its own.
      process_tracker = nullptr;
      forget_shortcuts();
    });
    // The driver may be gone by then, so this only reports what is already known.
    std::atexit([] {
      Tracker* tracker = existing();
      if (tracker == nullptr) return;
      if (const Lock last(tracker->mutex_, std::try_to_lock); last) tracker->report_untimed();
    });
  });
  return *existing();
}

Tracker::Queue::~Queue() {
  for (const TimedCommand& command : timed) below.clReleaseEvent(command.event);
  below.clReleaseCommandQueue(handle);
}

Tracker::Enqueue::Enqueue(cl_command_queue queue, const Command& command, cl_event* event)
    : command_(command), programs_event_(event) {
  Lock lock(tracker_.mutex_);
  queue_ = tracker_.find_queue(lock, queue);
  if (queue_ == nullptr) return;
  series_ = &tracker_.series_of(lock, *queue_, command);
  const std::optional<Milliseconds> pace =
      command.blocks_as == FrameEnd::none ? tracker_.channel_.pace() : std::nullopt;
  if (pace) tracker_.settle_shortcuts();
  tracker_.settle_shortcut(*queue_, *series_);
  if (pace && queue_->pending.must_hold(series_->expected(), *pace)) tracker_.hold(lock, *queue_, *series_);
  begun_ = host_now();
  const bool sampled = tracker_.sampler_.should_time(series_->sampling, series_->cost.value_or(Milliseconds{}), begun_);
  timed_ = tracker_.timed_commands_ < most_timed_commands &&
           (sampled || tracker_.channel_.every_command() ||
            (pace && queue_->pending.needs_mark(series_->expected(), *pace)));
}

void Tracker::Enqueue::finish(bool accepted) {
  if (queue_ == nullptr) return;
  const Instant returned = host_now();
  cl_event timed_event = accepted && timed_ ? *event() : nullptr;
  if (timed_event != nullptr && programs_event_ != nullptr) below.clRetainEvent(timed_event);

  Lock lock(tracker_.mutex_);
  if (accepted && timed_event == nullptr) {
    tracker_.add_untimed(*queue_, *series_, 1, command_.bytes, returned - begun_, begun_);
    tracker_.open_shortcut(*queue_, *series_, command_, returned);
  } else {
    tracker_.report_untimed();
    Message message = series_->untimed;
    message.kind = accepted ? Message::Kind::enqueued : Message::Kind::group;
    message.outcome = accepted ? Message::Outcome::complete : Message::Outcome::failed;
    message.follows_unseen = tracker_.queues_ending_untimed_ > 0 || !tracker_.unset_user_events_.empty();
    message.sequence = queue_->commands++;
    message.count = 1;
    message.items = command_.items;
    message.bytes = command_.bytes;
    message.begun = begun_;
    message.returned = returned;
    message.in_calls = returned - begun_;
    tracker_.channel_.send(message);
  }
  if (timed_event != nullptr) {
    queue_->timed.push_back({timed_event, series_, queue_->commands - 1});
    queue_->pending.add(series_->expected(), begun_);
    queue_->pending.mark(returned);
    ++tracker_.timed_commands_;
    tracker_.set_ends_untimed(*queue_, false);
  }
  if (timed_event != nullptr || tracker_.timed_commands_ >= most_timed_commands) tracker_.collect(lock, *queue_);
  lock.unlock();
  if (!accepted || command_.blocks_as == FrameEnd::none) return;
  tracker_.add_call({.function = command_.function,
                     .could_end = command_.blocks_as,
                     .begun = begun_,
                     .returned = returned,
                     .drained = queue_->handle,
                     .transferred_bytes = command_.bytes});
}

void Tracker::add_queue(cl_command_queue handle, AskedProperties asked) {
  cl_device_id device = nullptr;
  if (below.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr) != CL_SUCCESS)
    return;
  Message message{.kind = Message::Kind::device};
  message.set_name(info_text(below.clGetDeviceInfo, device, CL_DEVICE_NAME));

  const std::lock_guard lock(mutex_);
  std::shared_ptr<Queue>& queue = queues_[handle];
  if (queue) return;  // Two threads met a queue that no hook had made.
  queue = std::make_shared<Queue>(handle, std::move(asked));
  queue->number = queues_made_++;
  channel_.send(message);
}

void Tracker::retain_queue(cl_command_queue handle) {
  const std::lock_guard lock(mutex_);
  if (const auto found = queues_.find(handle); found != queues_.end()) ++found->second->references;
}

cl_int Tracker::release_queue(cl_command_queue handle) {
  std::shared_ptr<Queue> queue;  // Outlives the lock, since its destructor calls the driver.
  Lock lock(mutex_);
  const auto found = queues_.find(handle);
  if (found == queues_.end() || --found->second->references > 0) {
    lock.unlock();
    return below.clReleaseCommandQueue(handle);
  }
  queue = std::move(found->second);
  queues_.erase(found);
  collect(lock, *queue);
  report_untimed();
  std::erase_if(shortcuts_, [&](const auto& entry) { return entry.first == queue.get(); });
  forget_shortcuts();
  set_ends_untimed(*queue, false);
  channel_.send({.kind = Message::Kind::finished, .outcome = Message::Outcome::unknown, .queue = queue->number});
  timed_commands_ -= queue->timed.size();
  queue->released = true;
  return CL_SUCCESS;
}

AskedProperties Tracker::asked_of(cl_command_queue handle) {
  const std::lock_guard lock(mutex_);
  const auto found = queues_.find(handle);
  return found != queues_.end() ? found->second->asked : AskedProperties();
}

void Tracker::forget_kernel(cl_kernel kernel) {
  const std::lock_guard lock(mutex_);
  if (kernel_names_.erase(kernel) > 0) forget_shortcuts();
}

void Tracker::note_user_event(cl_event event, bool unset) {
  const std::lock_guard lock(mutex_);
  if (unset) {
    unset_user_events_.insert(event);
  } else {
    unset_user_events_.erase(event);
  }
}

void Tracker::add_call(const Call& call) {
  Message message{.kind = Message::Kind::call,
                  .could_end = call.could_end,
                  .blocking = call.transferred_bytes.has_value(),
                  .call_kind = call.kind,
                  .thread = thread_id(),
                  .bytes = call.transferred_bytes.value_or(0),
                  .begun = call.begun,
                  .returned = call.returned};
  message.set_name(call.function);

  Lock lock(mutex_);
  settle_shortcuts();
  if (const auto found = queues_.find(call.drained); found != queues_.end()) {
    found->second->pending.drain();
    set_ends_untimed(*found->second, false);
  }
  if (timed_commands_ > 0 && call.kind != HostCall::Kind::flush)
    for_each_queue(lock, [](Tracker& self, Lock& held, Queue& queue) { self.collect(held, queue); });
  report_untimed();
  channel_.send(message);
}

Tracker::Queue* Tracker::find_queue(Lock& lock, cl_command_queue handle) {
  auto found = queues_.find(handle);
  if (found != queues_.end()) return found->second.get();
  {
    const Unlocked unlocked(lock);
    add_queue(handle, {});  // An extension's function may have made it. If it is no queue, the driver will say so.
  }
  found = queues_.find(handle);
  return found != queues_.end() ? found->second.get() : nullptr;
}

const char* Tracker::name_of(Lock& lock, cl_kernel kernel) {
  if (const auto found = kernel_names_.find(kernel); found != kernel_names_.end()) return found->second;
  std::string name;
  {
    const Unlocked unlocked(lock);
    name = info_text(below.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  }
  if (name.empty()) return "an invalid kernel";
  if (names_.size() >= most_kernel_names && !names_.contains(name)) name = "other kernels";
  return kernel_names_[kernel] = names_.insert(std::move(name)).first->c_str();
}

Tracker::Series& Tracker::series_of(Lock& lock, Queue& queue, const Command& command) {
  const char* name = command.kernel != nullptr ? name_of(lock, command.kernel) : command.function;
  const SizeClass size_class = size_class_of(command.items, command.bytes);
  const bool blocking = command.blocks_as != FrameEnd::none;
  const auto [entry, is_new] = queue.series.try_emplace({name, size_class, blocking});
  Series& series = entry->second;
  if (is_new) {
    series.untimed = {
        .kind = Message::Kind::group, .size_class = size_class, .blocking = blocking, .queue = queue.number};
    series.untimed.set_name(name);
  }
  return series;
}

void Tracker::collect(Lock& lock, Queue& queue) {
  // In a callback the driver may hold the lock of the very event that would be asked about.
  if (in_callback || queue.collecting) return;
  queue.collecting = true;
  while (!queue.timed.empty() && !queue.released) {
    const TimedCommand command = queue.timed.front();
    std::optional<Message> message;
    {
      const Unlocked unlocked(lock);
      message = outcome_of(command.event);
      if (message) below.clReleaseEvent(command.event);
    }
    if (!message) break;
    queue.timed.pop_front();
    queue.pending.finish_oldest();
    queue.stalled = false;
    if (!queue.released) --timed_commands_;

    Series& series = *command.series;
    series.has_finished = true;
    if (const CommandTimes& times = message->times; times.started != 0 && times.ended > times.started) {
      const Milliseconds run = between(times.started, times.ended);
      series.cost = series.cost ? *series.cost + cost_learning_rate * (run - *series.cost) : run;
    }
    message->queue = queue.number;
    message->sequence = command.sequence;
    channel_.send(*message);
  }
  queue.pending.end_look(host_now());
  queue.collecting = false;
}

void Tracker::hold(Lock& lock, Queue& queue, const Series& series) {
  const auto wanted = [&] {
    const std::optional<Milliseconds> limit = channel_.pace();
    if (!limit || queue.stalled || !queue.pending.must_hold(series.expected(), *limit)) return false;
    // The pending work may be waiting for this very thread: to set a user event, or to return from a callback.
    const bool safe = !in_callback && unset_user_events_.empty();
    if (!safe) channel_.count(&Channel::unsafe_holds);
    return safe;
  };
  const Instant begun = host_now();
  collect(lock, queue);
  if (!wanted()) return;
  // Some drivers start nothing without a flush, and this queue may be waiting for another.
  for_each_queue(lock, [](Tracker& /*self*/, Lock& held, Queue& each) {
    const Unlocked unlocked(held);
    below.clFlush(each.handle);
  });

  Instant moved = begun;
  do {
    const std::size_t marks = queue.pending.marks();
    const Milliseconds spare = marks > 1 ? channel_.pace().value_or(Milliseconds{}) / looks_per_limit : Milliseconds{};
    {
      const Unlocked unlocked(lock);
      sleep_for(std::clamp(spare, shortest_look_interval, Milliseconds{1.0}));
    }
    collect(lock, queue);
    if (queue.pending.marks() != marks) moved = host_now();
    if (host_now() - moved > least_hold_patience + patience_per_cost * queue.pending.oldest_work()) {
      queue.stalled = true;
      channel_.count(&Channel::stalled_holds);
    }
  } while (wanted());

  Message message{
      .kind = Message::Kind::call, .call_kind = HostCall::Kind::hold, .begun = begun, .returned = host_now()};
  message.set_name("held by --pace");
  channel_.send(message);
}

void Tracker::for_each_queue(Lock& lock, void (*action)(Tracker&, Lock&, Queue&)) {
  std::vector<std::shared_ptr<Queue>> queues;
  queues.reserve(queues_.size());
  for (const auto& [handle, queue] : queues_) queues.push_back(queue);
  for (const std::shared_ptr<Queue>& queue : queues) action(*this, lock, *queue);
  const Unlocked unlocked(lock);
  queues.clear();  // The program may have released one meanwhile.
}

void Tracker::set_ends_untimed(Queue& queue, bool value) {
  if (std::exchange(queue.ends_untimed, value) == value) return;
  queues_ending_untimed_ = value ? queues_ending_untimed_ + 1 : queues_ending_untimed_ - 1;
}

void Tracker::add_untimed(Queue& queue, Series& series, std::uint64_t count, std::uint64_t bytes, Milliseconds in_calls,
                          Instant now) {
  if (series.untimed.count == 0) unreported_.push_back(&series);
  series.untimed.count += count;
  series.untimed.bytes += bytes;
  series.untimed.in_calls += in_calls;
  queue.commands += count;
  const std::optional<Milliseconds> each = series.expected();
  queue.pending.add(each ? std::optional(*each * static_cast<double>(count)) : std::nullopt, now);
  set_ends_untimed(queue, true);
}

void Tracker::report_untimed() {
  settle_shortcuts();
  for (Series* series : unreported_) {
    Message& untimed = series->untimed;
    channel_.send(untimed);
    untimed.count = untimed.bytes = 0;
    untimed.in_calls = {};
  }
  unreported_.clear();
}

}  // namespace substep::layer
