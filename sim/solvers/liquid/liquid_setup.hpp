#pragma once

// What is settled about a liquid before its first step.

#include "scene/obstacle.hpp"
#include "solvers/liquid/cell_grid.hpp"

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// The scene's obstacles, thickened where the liquid would pass through them.
[[nodiscard]] std::vector<Obstacle> liquid_solids(const Scene& scene, const CellGrid& grid);

// For the SolverKind.
void admit_liquid(Particles& particles, const Scene& scene, Masses masses);
[[nodiscard]] std::vector<std::string> doubts_about_liquid(const Particles& particles, const Scene& scene);
[[nodiscard]] MemoryNeed liquid_memory(const Scene& scene);

}  // namespace substep::sim
