#include "base/clock.hpp"

#include "base/windows.hpp"

#include <algorithm>
#include <array>

namespace substep {
namespace {

using WindowsTicks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;

// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which MinGW's headers lack. Unlike timeBeginPeriod it costs other programs no
// power, and Windows 11 does not take it away from a window that is covered.
constexpr DWORD high_resolution = 2;

OwnedHandle make_timer() {
  OwnedHandle timer = own(CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS));
  if (!timer) throw std::system_error(last_windows_error(), "cannot make a timer; Substep needs Windows 10 or later");
  return timer;
}

void set_timer(HANDLE timer, Instant moment) {
  const Milliseconds left = std::clamp<Milliseconds>(moment - host_now(), WindowsTicks(1), std::chrono::hours(24));
  LARGE_INTEGER due{};
  due.QuadPart = -std::chrono::ceil<WindowsTicks>(left).count();  // A negative time counts from now.
  SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE);
}

template <typename GetTimes>
Seconds cpu_time_of(HANDLE subject, GetTimes get_times) {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  get_times(subject, &unused, &unused, &kernel, &user);
  return WindowsTicks(static_cast<std::int64_t>(ticks_in(kernel) + ticks_in(user)));
}

}  // namespace

// Each sleep has its own timer. One kept for each thread would need a destructor, which MinGW runs unreliably.
void sleep_until(Instant moment) {
  if (host_now() >= moment) return;
  const OwnedHandle timer = make_timer();
  do {
    set_timer(timer.get(), moment);
    WaitForSingleObject(timer.get(), INFINITE);
  } while (host_now() < moment);
}

struct Wakeup::State {
  /// It stays set until a wait takes it, so a notification that comes just before the wait is not lost.
  OwnedHandle event = own(CreateEventW(nullptr, FALSE, FALSE, nullptr));
  OwnedHandle timer = make_timer();
};

Wakeup::Wakeup() : state_(std::make_unique<State>()) {}

Wakeup::~Wakeup() = default;

void Wakeup::notify() {
  SetEvent(state_->event.get());
}

void Wakeup::wait_once(std::unique_lock<std::mutex>& lock, Instant moment) {
  lock.unlock();
  set_timer(state_->timer.get(), moment);
  const std::array handles{state_->event.get(), state_->timer.get()};
  WaitForMultipleObjects(static_cast<DWORD>(handles.size()), handles.data(), FALSE, INFINITE);
  lock.lock();
}

Seconds process_cpu_time() {
  return cpu_time_of(GetCurrentProcess(), GetProcessTimes);
}

Seconds thread_cpu_time() {
  return cpu_time_of(GetCurrentThread(), GetThreadTimes);
}

std::tm local_time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_s(&parts, &now);
  return parts;
}

}  // namespace substep
