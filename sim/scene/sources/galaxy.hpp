#pragma once

#include "core/particles.hpp"
#include "scene/newton_settings.hpp"

namespace substep::sim {

struct GalaxySettings : Settings {
  double bulge_mass = number({.key = "galaxy.bulge_mass",
                              .help = "Mass of the bulge",
                              .unit = "disc masses",
                              .effect = Effect::restart,
                              .value = 0.25,
                              .max = 10.0});
  double halo_mass = number({.key = "galaxy.halo_mass",
                             .help = "Mass of the dark halo",
                             .unit = "disc masses",
                             .effect = Effect::restart,
                             .value = 4.2,
                             .max = 100.0});
  double toomre_q = number({.key = "galaxy.toomre_q",
                            .help = "Warmth of the disc; below 1 it breaks up",
                            .effect = Effect::restart,
                            .value = 1.1,
                            .max = 5.0});
  std::uint64_t arms = whole_number(
      {.key = "galaxy.arms", .help = "Spiral arms at the start", .effect = Effect::restart, .value = 2, .max = 8});
  double pitch = number({.key = "galaxy.pitch",
                         .help = "How open the arms start",
                         .unit = "degrees",
                         .effect = Effect::restart,
                         .value = 22.0,
                         .min = 5.0,
                         .max = 80.0});
};

/// At rest at the origin, with its disc in the xy plane.
[[nodiscard]] Particles make_galaxy(std::size_t count, const GalaxySettings& settings, const NewtonSettings& gravity,
                                    std::uint64_t seed);

}  // namespace substep::sim
