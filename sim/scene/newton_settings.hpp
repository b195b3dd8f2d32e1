#pragma once

#include <substep/sim/parameters.hpp>

namespace substep::sim {

/// The gravity solver's law. Sources read it too, to give bodies the speeds that balance it. In a scene for another
/// solver they get the defaults.
struct NewtonSettings : Settings {
  double constant = number({.key = "gravity.constant",
                            .help = "Newton's G",
                            .unit = "length^3/(mass time^2)",
                            .effect = Effect::live,
                            .value = 1.0,
                            .max = 1e30,
                            .slider_min = 0.1,
                            .slider_max = 4.0});
  double softening = number({.key = "gravity.softening",
                             .help = "Distance within which gravity fades",
                             .unit = "length",
                             .effect = Effect::live,
                             .value = 0.05,
                             .max = 1e18,
                             .slider_max = 0.5});
};

}  // namespace substep::sim
