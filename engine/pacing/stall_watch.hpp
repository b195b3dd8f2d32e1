#pragma once

#include "base/clock.hpp"
#include "pacing/grant.hpp"

#include <mutex>
#include <thread>

namespace substep {

/// Measures how long the system has not run this program, by how late sleeping threads wake. It has a thread that does
/// nothing but sleep, since one that also works cannot tell a stall from a slow call.
class StallWatch {
 public:
  StallWatch();
  StallWatch(const StallWatch&) = delete;
  StallWatch& operator=(const StallWatch&) = delete;
  ~StallWatch();

  /// Keeps watch for this long from now and a little more, or `forever`. After that the thread rests.
  void watch(Milliseconds length);
  /// Another thread has just woken, which should have at `alarm`.
  void woke(Instant alarm);
  /// The time lost since the last call. A stall that held several threads counts once.
  [[nodiscard]] Milliseconds take();

 private:
  void run_thread();
  /// Needs `mutex_`.
  void count(Instant alarm);

  std::mutex mutex_;
  Wakeup needed_;
  Instant alarm_ = never;
  Instant watch_end_;
  Instant counted_until_;
  Milliseconds stalled_{};
  bool stopping_ = false;

  std::thread thread_;
};

}  // namespace substep
