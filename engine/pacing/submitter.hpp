#pragma once

#include "pacing/scheduler.hpp"
#include "pacing/stall_watch.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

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

  /// Has `order` run before the next pump.
  void send(Order order);
  /// Pumps once, unless the submit thread does. Returns when to do so again.
  Instant pump_inline() { return thread_.joinable() ? never : pump(); }
  void sleep_until(Instant moment);
  /// Waits until the batches of `frame` have all finished, or until `give_up`. Returns whether they have.
  bool await(std::uint64_t frame, Instant give_up);
  /// Runs `first`, then pumps on the calling thread until the scheduler is idle, calling `each` after every pump.
  void run_to_idle(const Order& first, const Order& each = {});

  [[nodiscard]] SchedulerView view() const;
  /// The view, and the spans that have arrived up to it.
  [[nodiscard]] SchedulerView take(std::vector<BatchSpan>& spans);
  /// As in StallWatch. Without a submit thread there is no watch either.
  void watch_for_stalls(Milliseconds length);
  [[nodiscard]] Milliseconds take_stalls();
  /// What stopped the scheduler, if anything has.
  [[nodiscard]] std::exception_ptr failure() const;

 private:
  Instant pump();
  void run_thread(StallWatch& stalls);

  PacerBackend backend_;
  std::mutex scheduler_mutex_;  ///< Held for a whole pump. Taken before `mailbox_mutex_`.
  Scheduler scheduler_;

  mutable std::mutex mailbox_mutex_;
  std::condition_variable order_sent_;
  std::condition_variable view_changed_;
  std::vector<Order> orders_;
  std::vector<BatchSpan> spans_;
  SchedulerView view_;
  std::uint64_t dropped_spans_ = 0;
  std::exception_ptr failure_;
  bool stopping_ = false;

  std::optional<StallWatch> stalls_;
  std::thread thread_;
};

}  // namespace substep
