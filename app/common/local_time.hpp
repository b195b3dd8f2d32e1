#pragma once

#include <fmt/chrono.h>

#include <ctime>
#include <string>

namespace substep::app {

/// The date and the time of day, in the user's time zone.
[[nodiscard]] inline std::tm local_time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  return parts;
}

/// As a capture's property `started` has it.
[[nodiscard]] inline std::string iso_time(const std::tm& time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S%z}", time);
}

/// The name, without an ending, of a capture that the user has not named.
[[nodiscard]] inline std::string capture_stem(const std::tm& time) {
  return fmt::format("substep-{:%Y%m%d-%H%M%S}", time);
}

}  // namespace substep::app
