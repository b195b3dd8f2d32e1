#pragma once

#include "compute/cl.hpp"
#include "compute/command_times.hpp"

#include <optional>

namespace substep {

/// Whether the command has finished, in which case its results are visible to the host. Never blocks.
/// Throws Error if it failed.
[[nodiscard]] bool has_finished(const cl::Event& event);

/// The timestamps of a finished command; zero where the driver gives none.
[[nodiscard]] CommandTimes command_times(const cl::Event& event);

struct ReadTimes {
  Milliseconds wait{};
  Milliseconds transfer{};
};

/// A finished read's wait and transfer, if its timestamps are in order.
[[nodiscard]] std::optional<ReadTimes> read_times(const cl::Event& event);

}  // namespace substep
