#pragma once

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// An incompressible liquid: particles on a grid.
[[nodiscard]] SolverKind liquid_solver();

}  // namespace substep::sim
