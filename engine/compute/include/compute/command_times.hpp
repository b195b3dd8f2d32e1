#pragma once

#include <substep/units.hpp>

#include <chrono>
#include <cstdint>

namespace substep {

/// Nanoseconds on the device's clock, from any origin, exactly as the driver gave them.
struct CommandTimes {
  std::uint64_t queued = 0;
  std::uint64_t submitted = 0;
  std::uint64_t started = 0;
  std::uint64_t ended = 0;
};

/// From one device timestamp to another. Negative if the second is earlier.
[[nodiscard]] inline Milliseconds between(std::uint64_t from, std::uint64_t to) {
  return std::chrono::nanoseconds(static_cast<std::int64_t>(to - from));
}

}  // namespace substep
