#pragma once

#include <substep/sim/solver.hpp>

namespace substep::sim {

inline constexpr std::size_t most_species = 6;

/// The key of how much species `one` is drawn to species `other`, such as "attraction.ab".
[[nodiscard]] std::string attraction_key(std::size_t one, std::size_t other);

// Both live in a periodic box. Their speeds scale with the distance at which members feel each other, so that they
// behave alike at any count.
[[nodiscard]] SolverKind life_solver();
[[nodiscard]] SolverKind flock_solver();

}  // namespace substep::sim
