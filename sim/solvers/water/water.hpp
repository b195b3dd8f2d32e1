#pragma once

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// Weakly compressible SPH.
[[nodiscard]] SolverKind water_solver();

}  // namespace substep::sim
