#include "pacing/stall_watch.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

// How often the thread wakes. Up to this much of a stall goes unseen, and shorter sleeps would cost more power.
constexpr Milliseconds watch_tick{5.0};
// The watch outlasts the frame by this much, so that a frame many periods late is still covered.
constexpr Milliseconds watch_margin{150.0};
// A busy system wakes any sleeper a millisecond or so late. That is no stall.
constexpr Milliseconds shortest_stall{2.0};

}  // namespace

StallWatch::StallWatch() : thread_([this] { run_thread(); }) {}

StallWatch::~StallWatch() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  needed_.notify();
  thread_.join();
}

void StallWatch::run_thread() {
  std::unique_lock lock(mutex_);
  for (;;) {
    needed_.wait_until(lock, never, [this] { return stopping_ || alarm_ != never; });
    if (stopping_) return;
    needed_.wait_until(lock, alarm_, [this] { return stopping_; });
    count(alarm_);
    const Instant now = host_now();
    alarm_ = now < watch_end_ ? now + watch_tick : never;
  }
}

void StallWatch::watch(Milliseconds length) {
  const std::lock_guard lock(mutex_);
  const Instant now = host_now();
  watch_end_ = now + length + watch_margin;
  if (alarm_ != never) return;
  alarm_ = now + watch_tick;
  needed_.notify();
}

void StallWatch::woke(Instant alarm) {
  const std::lock_guard lock(mutex_);
  count(alarm);
}

Milliseconds StallWatch::take() {
  const std::lock_guard lock(mutex_);
  count(alarm_);  // After a stall, this thread may be the first to run again.
  return std::exchange(stalled_, {});
}

void StallWatch::count(Instant alarm) {
  const Instant now = host_now();
  const Milliseconds late = now - std::max(alarm, counted_until_);
  if (late <= shortest_stall) return;
  stalled_ += late;
  counted_until_ = now;
}

}  // namespace substep
