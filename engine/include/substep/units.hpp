#pragma once

#include <chrono>

namespace substep {

using Milliseconds = std::chrono::duration<double, std::milli>;
using Seconds = std::chrono::duration<double>;

/// A moment on the host's monotonic clock.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Milliseconds>;

struct Hertz {
  double value = 60.0;

  [[nodiscard]] constexpr Milliseconds period() const { return Milliseconds{1000.0 / value}; }
  friend constexpr bool operator==(Hertz, Hertz) = default;
};

[[nodiscard]] inline Instant host_now() {
  return std::chrono::steady_clock::now();
}

}  // namespace substep
