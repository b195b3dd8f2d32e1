#pragma once

#include "pacing/dispatcher.hpp"
#include "pacing/grant.hpp"

namespace substep {

/// Runs one frame of `wall-clock`, `finish-each` or `finish-batch`, and returns when the device has finished it.
///
/// They are written as a careful person would write them: whole steps, the same budget, kernels and hand-off as the
/// adaptive loop, and no timing command between steps. The one addition is a cap on how long a frame can stall.
/// The cost model must know the step's cost.
void run_comparison_loop(Dispatcher& dispatcher, const Grant& grant, std::uint64_t last_step);

}  // namespace substep
