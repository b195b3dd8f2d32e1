#pragma once

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// Newtonian gravity with Plummer softening, integrated by leapfrog.
[[nodiscard]] SolverKind gravity_solver();

/// The baseline for benchmarks. The count of particles must be a multiple of 256.
[[nodiscard]] SolverKind textbook_gravity_solver();

}  // namespace substep::sim
