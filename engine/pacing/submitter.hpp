#pragma once

#include "base/clock.hpp"
#include "pacing/scheduler.hpp"
#include "pacing/stall_watch.hpp"

#include <atomic>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace substep {

/// Pumps the scheduler, on a submit thread or inside the caller's waits. The two sides meet only at a mailbox, so a
/// driver that blocks in an enqueue never holds up the frame thread.
class Submitter {
 public:
  using Order = std::function<void(Scheduler&)>;

  Submitter(const PacerBackend& backend, Workload& workload, SnapshotSink* sink, bool threaded);
  Submitter(const Submitter&) = delete;
  Submitter& operator=(const Submitter&) = delete;
  ~Submitter();

  /// Has `order` run before the next pump. While the submit thread is parked, it runs now, on the calling thread.
  void send(Order order);
  /// Sends `grant`, and lets a parked submit thread go on.
  void grant(Grant grant);
  /// Pumps once, unless the submit thread does. Returns when to do so again.
  Instant pump_inline() { return thread_.joinable() ? never : pump(); }
  void sleep_until(Instant moment);
  /// Waits until the batches of `frame` have all finished, or until `give_up`. Returns whether they have.
  bool await(std::uint64_t frame, Instant give_up);
  /// Runs `first`, then pumps on the calling thread until the scheduler is idle, calling `each` after every pump.
  /// It leaves the submit thread parked: until the next grant, that thread touches neither workload nor queue.
  void run_to_idle(const Order& first, const Order& each = {});
  /// Whether the calling thread has the scheduler to itself further up its stack, so that it cannot wait for it.
  [[nodiscard]] bool held_by_this_thread() const { return holder_.load() == std::this_thread::get_id(); }

  [[nodiscard]] SchedulerView view() const;
  /// The view, and the spans that have arrived up to it.
  [[nodiscard]] SchedulerView take(std::vector<BatchSpan>& spans);
  /// As in StallWatch. Without a submit thread there is no watch either.
  void watch_for_stalls(Milliseconds length);
  [[nodiscard]] Milliseconds take_stalls();
  /// What stopped the scheduler, if anything has.
  [[nodiscard]] std::exception_ptr failure() const;
  /// Removes the oldest of the errors that did not stop the scheduler. Null if there is none.
  [[nodiscard]] std::exception_ptr take_error();

 private:
  class SchedulerLock;

  [[nodiscard]] bool parked() const;
  Instant pump();
  void run_thread(StallWatch& stalls);

  PacerBackend backend_;
  std::mutex scheduler_mutex_;  ///< Held for a whole pump. Taken before `mailbox_mutex_`.
  std::atomic<std::thread::id> holder_{std::thread::id()};
  Scheduler scheduler_;

  mutable std::mutex mailbox_mutex_;
  Wakeup order_sent_;
  Wakeup view_changed_;
  std::vector<Order> orders_;
  std::vector<BatchSpan> spans_;
  SchedulerView view_;
  std::uint64_t dropped_spans_ = 0;
  std::exception_ptr failure_;
  std::deque<std::exception_ptr> errors_;
  bool parked_ = false;
  bool stopping_ = false;

  std::optional<StallWatch> stalls_;
  std::thread thread_;
};

}  // namespace substep
