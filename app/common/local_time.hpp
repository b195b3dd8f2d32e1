#pragma once

#include <ctime>

namespace substep::app {

/// The date and the time of day, in the user's time zone.
[[nodiscard]] inline std::tm local_time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  localtime_r(&now, &parts);
  return parts;
}

}  // namespace substep::app
