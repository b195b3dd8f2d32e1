#pragma once

#include <substep/workload.hpp>

namespace substep::sim {

struct StepTiming {
  Seconds fastest{};
  bool disturbed = false;  ///< Most steps took much longer, so the device had other work.
};

/// Runs a workload's first steps flat out, for about a tenth of a second, and blocks meanwhile.
[[nodiscard]] StepTiming time_first_steps(Workload& workload, cl_command_queue queue);

}  // namespace substep::sim
