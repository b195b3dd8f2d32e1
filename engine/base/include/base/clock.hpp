#pragma once

// Sleeping and CPU time. The standard library's own are wrong on Windows: its waits are rounded to a tick of 15.6 ms,
// and its std::clock is the wall clock.

#include <substep/units.hpp>

#include <ctime>
#include <memory>
#include <mutex>

namespace substep {

/// Never spins.
void sleep_until(Instant moment);
inline void sleep_for(Milliseconds length) {
  sleep_until(host_now() + length);
}

/// A condition variable for one waiting thread, whose timed waits are as exact as sleep_until.
class Wakeup {
 public:
  Wakeup();
  Wakeup(const Wakeup&) = delete;
  Wakeup& operator=(const Wakeup&) = delete;
  ~Wakeup();

  void notify();
  /// Waits until `done`, or until `moment`, which may be infinitely late.
  template <typename Predicate>
  void wait_until(std::unique_lock<std::mutex>& lock, Instant moment, Predicate done) {
    while (!done() && host_now() < moment) wait_once(lock, moment);
  }

 private:
  /// May return early.
  void wait_once(std::unique_lock<std::mutex>& lock, Instant moment);

  struct State;
  std::unique_ptr<State> state_;
};

[[nodiscard]] Seconds process_cpu_time();
[[nodiscard]] Seconds thread_cpu_time();

/// The date and the time of day, in the user's time zone.
[[nodiscard]] std::tm local_time_now();

}  // namespace substep
