#include "pacing/submitter.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// Bounds the memory held for a caller that stops making frames. A frame has a few spans, so no running loop nears it.
constexpr std::size_t most_spans = 16'384;

}  // namespace

/// Holds the scheduler's mutex, and notes which thread does.
class Submitter::SchedulerLock {
 public:
  explicit SchedulerLock(Submitter& submitter) : lock_(submitter.scheduler_mutex_), holder_(submitter.holder_) {
    holder_ = std::this_thread::get_id();
  }
  SchedulerLock(const SchedulerLock&) = delete;
  SchedulerLock& operator=(const SchedulerLock&) = delete;
  ~SchedulerLock() { holder_ = std::thread::id(); }

 private:
  std::lock_guard<std::mutex> lock_;
  std::atomic<std::thread::id>& holder_;
};

Submitter::Submitter(const PacerBackend& backend, Workload& workload, SnapshotSink* sink, bool threaded)
    : backend_(backend), scheduler_(backend, workload, sink), view_(scheduler_.view()) {
  if (!threaded) return;
  stalls_.emplace();
  thread_ = std::thread([this, &stalls = *stalls_] { run_thread(stalls); });
}

Submitter::~Submitter() {
  {
    const std::lock_guard lock(mailbox_mutex_);
    stopping_ = true;
  }
  order_sent_.notify();
  if (thread_.joinable()) thread_.join();
}

Instant Submitter::pump() {
  std::vector<Order> orders;
  {
    const std::lock_guard lock(mailbox_mutex_);
    orders.swap(orders_);
    if (failure_) return never;
  }
  std::vector<BatchSpan> spans;
  std::exception_ptr failure;
  Instant next = never;
  try {
    for (const Order& order : orders) order(scheduler_);
    next = scheduler_.pump(spans);
  } catch (...) {
    failure = std::current_exception();
  }

  const SchedulerView view = scheduler_.view();
  const std::lock_guard lock(mailbox_mutex_);
  for (BatchSpan& span : spans) {
    if (spans_.size() < most_spans) {
      spans_.push_back(std::move(span));
    } else {
      ++dropped_spans_;
    }
  }
  for (std::exception_ptr& error : scheduler_.take_errors()) errors_.push_back(std::move(error));
  const bool news = failure || view.settled_frames != view_.settled_frames;
  view_ = view;
  view_.status.dropped_spans = dropped_spans_;
  failure_ = failure;
  if (news) view_changed_.notify();
  return next;
}

void Submitter::run_thread(StallWatch& stalls) {
  for (Instant next = never;;) {
    const Instant alarm = std::max(next, host_now());
    {
      std::unique_lock lock(mailbox_mutex_);
      order_sent_.wait_until(lock, alarm, [this] { return stopping_ || (!parked_ && !orders_.empty()); });
      if (stopping_) return;
    }
    stalls.woke(alarm);
    // The caller may have drained since this thread planned to wake, or while it waited for the lock.
    const SchedulerLock lock(*this);
    next = parked() ? never : pump();
  }
}

void Submitter::send(Order order) {
  {
    const std::lock_guard lock(mailbox_mutex_);
    orders_.push_back(std::move(order));
  }
  if (!thread_.joinable()) {
    pump();
  } else if (!parked()) {
    order_sent_.notify();
  } else if (!held_by_this_thread()) {
    const SchedulerLock lock(*this);
    pump();
  }
}

void Submitter::grant(Grant grant) {
  {
    const std::lock_guard lock(mailbox_mutex_);
    parked_ = false;
  }
  send([grant = std::move(grant)](Scheduler& scheduler) { scheduler.grant(grant); });
}

bool Submitter::parked() const {
  const std::lock_guard lock(mailbox_mutex_);
  return parked_;
}

void Submitter::sleep_until(Instant moment) {
  if (thread_.joinable()) {
    backend_.clock->sleep_until(moment);
    return;
  }
  for (Instant next = pump(); backend_.clock->now() < moment; next = pump()) {
    backend_.clock->sleep_until(std::min(next, moment));
  }
}

bool Submitter::await(std::uint64_t frame, Instant give_up) {
  const auto done = [&] { return failure_ || view_.settled_frames > frame; };
  if (thread_.joinable()) {
    std::unique_lock lock(mailbox_mutex_);
    view_changed_.wait_until(lock, give_up, done);
    return done();
  }
  for (Instant next = pump(); !done() && next != never && backend_.clock->now() < give_up; next = pump()) {
    backend_.clock->sleep_until(std::min(next, give_up));
  }
  return done();
}

void Submitter::run_to_idle(const Order& first, const Order& each) {
  const SchedulerLock exclusive(*this);
  {
    const std::lock_guard lock(mailbox_mutex_);
    parked_ = false;  // So that send() does not wait for the lock meanwhile.
    orders_.push_back(first);
  }
  for (Instant next = pump(); next != never; next = pump()) {
    if (each) each(scheduler_);
    backend_.clock->sleep_until(next);
  }
  const std::lock_guard lock(mailbox_mutex_);
  parked_ = true;
}

SchedulerView Submitter::view() const {
  const std::lock_guard lock(mailbox_mutex_);
  return view_;
}

SchedulerView Submitter::take(std::vector<BatchSpan>& spans) {
  const std::lock_guard lock(mailbox_mutex_);
  spans = std::exchange(spans_, {});
  return view_;
}

void Submitter::watch_for_stalls(Milliseconds length) {
  if (stalls_) stalls_->watch(length);
}

Milliseconds Submitter::take_stalls() {
  return stalls_ ? stalls_->take() : Milliseconds{};
}

std::exception_ptr Submitter::failure() const {
  const std::lock_guard lock(mailbox_mutex_);
  return failure_;
}

std::exception_ptr Submitter::take_error() {
  const std::lock_guard lock(mailbox_mutex_);
  if (errors_.empty()) return nullptr;
  std::exception_ptr oldest = std::move(errors_.front());
  errors_.pop_front();
  return oldest;
}

}  // namespace substep
