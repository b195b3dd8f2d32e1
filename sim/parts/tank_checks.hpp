#pragma once

// Whether particles and meshes suit the tank that they are put into.

#include "core/particles.hpp"

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// Turns volumes into masses. Throws InputError, which names `solver`, unless they are all the same and above 0.
void give_equal_masses(Particles& particles, Masses masses, double density, std::string_view solver);

/// Warnings about loaded particles that the first steps would throw apart: those inside an obstacle, and all of them if
/// they are closer together than `least_spacing`, which their masses call for.
[[nodiscard]] std::vector<std::string> doubts_about_room(const Particles& particles, const Scene& scene,
                                                         double least_spacing);

/// Warnings about meshes that seem to be in other units than the tank.
[[nodiscard]] std::vector<std::string> doubts_about_meshes(const Scene& scene);

}  // namespace substep::sim
