#pragma once

#include "core/particles.hpp"

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// A warning, with settings to try, if loaded bodies seem to be in other units than the scene's G, dt and softening.
[[nodiscard]] std::vector<std::string> doubts_about_units(const Particles& bodies, const Scene& scene);

}  // namespace substep::sim
