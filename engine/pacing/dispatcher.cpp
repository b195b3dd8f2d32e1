#include "pacing/dispatcher.hpp"

#include "pacing/snapshot_size.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// The system adds about 0.05 ms to any sleep, so shorter ones would only burn a core.
constexpr Milliseconds shortest_poll{0.08};
// Bounds how long a batch that ends before its prediction goes unnoticed.
constexpr Milliseconds longest_poll{1.0};
// A batch is polled at its predicted end, and then after this share of the time that it is overdue: ever less often.
constexpr double overdue_poll_share = 0.25;
// On the host clock the polls are the measurement. This many to a batch time it to within about 6%.
constexpr double host_timed_polls = 16.0;

}  // namespace

Dispatcher::Dispatcher(PacerBackend backend, Workload& workload, SnapshotSink* sink, std::uint64_t generation)
    : backend_(std::move(backend)),
      workload_(&workload),
      sink_(sink),
      generation_(generation),
      model_(StepLayout(workload.phases())) {}

void Dispatcher::open(std::uint64_t frame) {
  open_ = Batch{};
  open_.work = {.from = cursor_, .to = cursor_};
  open_.span.frame = frame;
  open_.span.depth = batches_.size() + 1;
  open_.host.before = now();
  backend_.queue->open();
  open_.host.after = now();
}

void Dispatcher::add(const Work& work) {
  backend_.queue->enqueue(model_.layout(), work, *workload_);
  cursor_ = open_.work.to = work.to;
  if (work.steps() > 0) {
    needs_snapshot_ = true;
    step_enqueued_ = open_.host.before;
  }
}

// Asked for each snapshot, since a change may alter the size, and the caller may mean to redirect before the first.
bool Dispatcher::snapshot_fits() {
  if (sink_ == nullptr) return true;
  const std::size_t bytes = workload_->snapshot_bytes();
  const std::size_t room = sink_->max_snapshot_bytes().value_or(bytes);
  const bool oversize = bytes > room;
  if (oversize && !oversize_reported_) errors_.push_back(std::make_exception_ptr(snapshot_too_large(bytes, room)));
  oversize_reported_ = oversize;
  return !oversize;
}

bool Dispatcher::reserve_snapshot() {
  if (!snapshot_fits()) return false;
  if (!reserved_) reserved_ = sink_ != nullptr ? sink_->reserve() : SnapshotSink::Slot{};
  return reserved_.has_value();
}

void Dispatcher::close(bool reached_quota) {
  if (const auto slot = std::exchange(reserved_, std::nullopt)) {
    const SnapshotStamp stamp{.generation = generation_,
                              .step = cursor_.step,
                              .bytes = workload_->snapshot_bytes(),
                              .enqueued = step_enqueued_};
    open_.snapshot = {.workload = workload_, .sink = sink_, .slot = *slot, .stamp = stamp};
    needs_snapshot_ = false;
  }
  backend_.queue->close(open_.snapshot);

  open_.span.enqueued = open_.host.before;
  open_.span.flushed = now();
  open_.span.steps = open_.work.steps();
  if (open_.snapshot) open_.span.snapshot = open_.snapshot->stamp;
  open_.span.reached_quota = reached_quota;
  open_.host.pending = open_.host.after;
  batches_.push_back(open_);
}

void Dispatcher::collect(std::vector<BatchSpan>& spans) {
  while (!batches_.empty()) {
    const Instant asked = now();
    const std::optional<DeviceTimes> times = backend_.queue->poll();
    if (!times) {
      for (Batch& batch : batches_) batch.host.pending = asked;
      return;
    }
    complete(batches_.front(), *times);
    spans.push_back(std::move(batches_.front().span));
    batches_.pop_front();
  }
}

void Dispatcher::complete(Batch& batch, const DeviceTimes& times) {
  BatchSpan& span = batch.span;
  batch.host.seen = now();
  span.times = timer_.resolve(times, batch.host);
  span.idle_wait = std::max(span.times.started - std::max(span.flushed, last_end_), Milliseconds{});
  span.usual_simulation = model_.usual_cost(batch.work);
  span.usual_snapshot = batch.snapshot ? snapshot_cost() : Milliseconds{};

  // The host clock places an end only between two polls. Where they are far apart, the time is used only for want of
  // any.
  const bool vague = span.times.host_timed && batch.host.seen - batch.host.pending > predict(batch) / 2 + longest_poll;
  if (!vague || !model_.knows(batch.work)) model_.learn(batch.work, span.times.simulation());
  if (span.depth == 1) start_lags_.add(span.times.started - span.enqueued);

  if (batch.snapshot) {
    if (sink_ != nullptr) sink_->publish(batch.snapshot->slot, batch.snapshot->stamp);
    snapshot_costs_.add(span.times.ended - span.times.stepped);
  }
  span.seen = batch.host.seen;
  span.published = now();

  if (span.frame != std::exchange(spent_frame_, span.frame)) spent_ = {};
  spent_ += span.times.simulation();
  last_end_ = span.times.ended;
  finished_ = batch.work.to;
}

void Dispatcher::rewind() {
  cursor_ = {.step = cursor_.step};
  if (batches_.empty()) finished_ = cursor_;
}

void Dispatcher::apply(const Change& change) {
  rewind();
  needs_snapshot_ = true;
  try {
    backend_.queue->apply(change, cursor_.step);
  } catch (...) {
    // No batch is open, so stepping can go on. If the device itself has failed, the next batch finds that out.
    errors_.push_back(std::current_exception());
  }
}

void Dispatcher::redirect(SnapshotSink* sink) {
  sink_ = sink;
  oversize_reported_ = false;
  snapshot_costs_.clear();
  needs_snapshot_ = true;
}

std::optional<std::uint64_t> Dispatcher::oldest_frame() const {
  if (batches_.empty()) return std::nullopt;
  return batches_.front().span.frame;
}

bool Dispatcher::has_unmeasured_work() const {
  return std::any_of(batches_.begin(), batches_.end(), [&](const Batch& batch) { return !model_.knows(batch.work); });
}

Milliseconds Dispatcher::predict(const Batch& batch) const {
  return model_.predict(batch.work) + (batch.snapshot ? snapshot_cost() : Milliseconds{});
}

Instant Dispatcher::predicted_end(const Batch& batch, Instant previous_end) const {
  // A batch cannot end before the host has finished enqueueing it.
  return std::max(std::max(previous_end, batch.span.enqueued + start_lag()) + predict(batch), batch.span.flushed);
}

Milliseconds Dispatcher::in_flight_time() const {
  Milliseconds total{};
  for (const Batch& batch : batches_) total += predict(batch);
  return total;
}

Milliseconds Dispatcher::spent(std::uint64_t frame) const {
  Milliseconds total = frame == spent_frame_ ? spent_ : Milliseconds{};
  for (const Batch& batch : batches_) {
    if (batch.span.frame == frame) total += model_.predict(batch.work);
  }
  return total;
}

Instant Dispatcher::next_start() const {
  Instant end = last_end_;
  for (const Batch& batch : batches_) end = std::max(predicted_end(batch, end), batch.host.pending);
  return std::max(end, now() + start_lag());
}

Instant Dispatcher::next_poll() const {
  const Instant moment = now();
  const Batch& oldest = batches_.front();
  const Milliseconds remaining = predicted_end(oldest, last_end_) - moment;
  Milliseconds interval = remaining > Milliseconds{} ? remaining : -remaining * overdue_poll_share;
  if (host_timed()) interval = std::min(interval, predict(oldest) / host_timed_polls);
  return moment + std::clamp(interval, shortest_poll, longest_poll);
}

}  // namespace substep
