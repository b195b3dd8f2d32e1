#pragma once

#include "layer/inside/channel_writer.hpp"
#include "layer/inside/driver.hpp"
#include "layer/inside/pending_work.hpp"
#include "layer/inside/sampler.hpp"
#include "layer/inside/shortcut.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace substep::layer {

/// What a hook knows of the command that the program asks for.
struct Command {
  const char* function = nullptr;  ///< Which names it, unless it is a kernel.
  cl_kernel kernel = nullptr;
  std::uint64_t items = 0;
  std::uint64_t bytes = 0;
  FrameEnd blocks_as = FrameEnd::none;  ///< `none` unless it is a blocking transfer.
};

/// What the program asked of a queue, before profiling was added.
struct AskedProperties {
  bool profiling = true;
  std::optional<std::vector<cl_queue_properties>> list;  ///< If it gave a list, or a null one.
};

/// Follows one process's queues: chooses the commands to time, reports them, and holds enqueues back for `--pace`.
///
/// It has no thread, and works inside the program's own calls. It never calls the driver with its mutex held, since a
/// driver may hold locks of its own while it runs a callback that enqueues.
class Tracker {
  struct Series;
  struct Queue;

 public:
  /// This process's. It is never destroyed, since other threads may still call OpenCL while the process exits.
  [[nodiscard]] static Tracker& instance();
  /// Null in a process that has not used OpenCL.
  [[nodiscard]] static Tracker* existing();

  /// The way past the Tracker that this thread last found for such a command, if any. It takes no lock.
  [[nodiscard]] static Shortcut* shortcut_for(cl_command_queue queue, const Command& command);

  /// One enqueue, from before the driver's function until after it.
  class Enqueue {
   public:
    /// May wait, for `--pace`. `event` is the program's argument.
    Enqueue(cl_command_queue queue, const Command& command, cl_event* event);
    /// What to give the driver in its place.
    [[nodiscard]] cl_event* event() { return timed_ && programs_event_ == nullptr ? &own_event_ : programs_event_; }
    void finish(bool accepted);

   private:
    Tracker& tracker_ = instance();
    Command command_;
    Queue* queue_ = nullptr;  ///< The program holds a reference for as long as it is enqueueing.
    Series* series_ = nullptr;
    cl_event* programs_event_;
    cl_event own_event_ = nullptr;
    bool timed_ = false;
    Instant begun_;
  };

  void add_queue(cl_command_queue handle, AskedProperties asked);
  void retain_queue(cl_command_queue handle);
  /// Passes the release on, which for the last reference happens once no other thread is using the queue.
  cl_int release_queue(cl_command_queue handle);
  [[nodiscard]] AskedProperties asked_of(cl_command_queue handle);
  /// Its handle may come to stand for another kernel.
  void forget_kernel(cl_kernel kernel);
  void note_user_event(cl_event event, bool unset);

  struct Call {
    HostCall::Kind kind = HostCall::Kind::wait;
    const char* function = nullptr;
    FrameEnd could_end = FrameEnd::none;
    Instant begun;
    Instant returned = host_now();
    cl_command_queue drained = nullptr;  ///< The queue that it waited for to the end, if any.
    std::optional<std::uint64_t> transferred_bytes;
  };
  /// Reports a call that has just returned, after everything that it may have waited for.
  void add_call(const Call& call);

  /// Set while a thread runs one of the program's event callbacks. That is the driver's thread, and must not be held.
  static thread_local bool in_callback;

 private:
  /// The commands of one name and size in one queue.
  struct Series {
    Message untimed;  ///< Names the series, and sums the commands that have not been reported yet.
    Sampler::Series sampling;
    std::optional<Milliseconds> cost;  ///< From timestamps.
    bool has_finished = false;
    Shortcut shortcut;
    bool has_shortcut = false;

    /// As PendingWork takes it. A driver with no timestamps keeps the guess, which PendingWork then scales.
    [[nodiscard]] std::optional<Milliseconds> expected() const {
      return has_finished ? std::optional(cost.value_or(PendingWork::guessed_cost)) : std::nullopt;
    }
  };
  struct TimedCommand {
    cl_event event = nullptr;
    Series* series = nullptr;
    std::uint64_t sequence = 0;
  };
  struct Queue {
    Queue(cl_command_queue queue, AskedProperties properties) : handle(queue), asked(std::move(properties)) {}
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    /// Gives up the program's last reference.
    ~Queue();

    cl_command_queue handle;
    AskedProperties asked;
    std::uint32_t number = 0;
    std::uint64_t references = 1;  ///< The program's.
    std::uint64_t commands = 0;
    std::map<std::tuple<const char*, SizeClass, bool>, Series> series;  ///< By name, size class and blocking.
    std::deque<TimedCommand> timed;                                     ///< One for each mark of `pending`.
    PendingWork pending;
    bool collecting = false;
    bool released = false;
    bool ends_untimed = false;  ///< Its last command has no event, and may not have finished.
    bool stalled = false;       ///< A hold was given up, and nothing has finished since.
  };
  using Lock = std::unique_lock<std::mutex>;

  Tracker() = default;
  /// A handle may come to stand for something else, so no thread may go on with a shortcut that it knows.
  static void forget_shortcuts();

  // These are called with the mutex held. Those that take the lock let go of it for a time.
  [[nodiscard]] Queue* find_queue(Lock& lock, cl_command_queue handle);
  [[nodiscard]] const char* name_of(Lock& lock, cl_kernel kernel);
  [[nodiscard]] Series& series_of(Lock& lock, Queue& queue, const Command& command);
  void collect(Lock& lock, Queue& queue);
  void hold(Lock& lock, Queue& queue, const Series& series);
  void for_each_queue(Lock& lock, void (*action)(Tracker&, Lock&, Queue&));
  void add_untimed(Queue& queue, Series& series, std::uint64_t count, std::uint64_t bytes, Milliseconds in_calls,
                   Instant now);
  void open_shortcut(Queue& queue, Series& series, const Command& command, Instant now);
  /// Counts the launches that have taken a shortcut.
  void settle_shortcut(Queue& queue, Series& series);
  void settle_shortcuts();
  void set_ends_untimed(Queue& queue, bool value);
  void report_untimed();

  std::mutex mutex_;
  ChannelWriter channel_;
  Sampler sampler_;
  std::unordered_map<cl_command_queue, std::shared_ptr<Queue>> queues_;
  std::unordered_map<cl_kernel, const char*> kernel_names_;  ///< Into `names_`.
  std::set<std::string> names_;
  std::set<cl_event> unset_user_events_;
  std::vector<Series*> unreported_;
  std::vector<std::pair<Queue*, Series*>> shortcuts_;
  TickRate tick_rate_;
  std::size_t queues_ending_untimed_ = 0;
  std::size_t timed_commands_ = 0;  ///< That have not been collected.
  std::uint32_t queues_made_ = 0;
};

}  // namespace substep::layer
