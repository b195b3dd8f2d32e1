#pragma once

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// `solver`, with the scene's own force and its other kernels added to each step.
[[nodiscard]] std::unique_ptr<Solver> with_added_kernels(std::unique_ptr<Solver> solver, ForceTiming timing,
                                                         SimulationCore& core, const Scene& scene);

}  // namespace substep::sim
