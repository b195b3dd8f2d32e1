#include "base/clock.hpp"

#include <algorithm>
#include <condition_variable>
#include <thread>

namespace substep {
namespace {

Seconds read_cpu_clock(clockid_t clock) {
  std::timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// An infinite moment would overflow.
auto in_nanoseconds(Instant moment) {
  return std::chrono::ceil<std::chrono::nanoseconds>(std::min<Instant>(moment, host_now() + std::chrono::hours(24)));
}

}  // namespace

void sleep_until(Instant moment) {
  std::this_thread::sleep_until(in_nanoseconds(moment));
}

struct Wakeup::State {
  std::condition_variable signal;
};

Wakeup::Wakeup() : state_(std::make_unique<State>()) {}

Wakeup::~Wakeup() = default;

void Wakeup::notify() {
  state_->signal.notify_one();
}

void Wakeup::wait_once(std::unique_lock<std::mutex>& lock, Instant moment) {
  // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con36-c,cert-con54-cpp): the caller loops.
  state_->signal.wait_until(lock, in_nanoseconds(moment));
}

Seconds process_cpu_time() {
  return read_cpu_clock(CLOCK_PROCESS_CPUTIME_ID);
}

Seconds thread_cpu_time() {
  return read_cpu_clock(CLOCK_THREAD_CPUTIME_ID);
}

std::tm local_time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  return parts;
}

}  // namespace substep
