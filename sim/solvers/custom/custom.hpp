#pragma once

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// Runs the kernels that a scene names, as docs/kernel-reference.md describes.
[[nodiscard]] SolverKind custom_solver();

}  // namespace substep::sim
