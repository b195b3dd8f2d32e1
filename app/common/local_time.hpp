#pragma once

#include "base/clock.hpp"

#include <fmt/chrono.h>

#include <ctime>
#include <string>

namespace substep::app {

/// As a capture's property `started` has it.
[[nodiscard]] inline std::string iso_time(const std::tm& time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S%z}", time);
}

/// The name, without an ending, of a capture that the user has not named.
[[nodiscard]] inline std::string capture_stem(const std::tm& time) {
  return fmt::format("substep-{:%Y%m%d-%H%M%S}", time);
}

}  // namespace substep::app
