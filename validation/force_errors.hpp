#pragma once

#include "core/particles.hpp"

#include <substep/device.hpp>
#include <substep/sim/scene_file.hpp>

namespace substep::validation {

/// `scene` with these bodies at rest, so that their velocities after one step are their accelerations times dt.
[[nodiscard]] sim::Scene at_rest(sim::Scene scene, sim::Particles bodies);

/// For evenly spaced bodies of a scene at rest, the relative error of the force that `stepped` shows after one step,
/// against a double-precision sum on the host.
[[nodiscard]] std::vector<double> force_errors(const sim::Scene& scene, const sim::Particles& stepped,
                                               std::size_t samples);

}  // namespace substep::validation
