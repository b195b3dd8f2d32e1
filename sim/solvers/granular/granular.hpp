#pragma once

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// Spheres in contact, by the discrete element method. A grain's radius follows from its mass and the density.
[[nodiscard]] SolverKind granular_solver();

[[nodiscard]] double grain_mass(double radius, double density);
[[nodiscard]] double grain_radius(double mass, double density);

}  // namespace substep::sim
