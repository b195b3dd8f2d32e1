#pragma once

#include "parts/tank.hpp"

namespace substep::sim {

struct LiquidSettings : Settings {
  /// The particles' masses follow from it.
  double density = number({.key = "liquid.density",
                           .help = "At rest",
                           .unit = "kg/m^3",
                           .effect = Effect::restart,
                           .value = 1000.0,
                           .min = 1e-3,
                           .max = 1e6});
  double viscosity = number({.key = "liquid.viscosity",
                             .help = "Kinematic viscosity: 1e-6 for water, and 0.007 for honey",
                             .unit = "m^2/s",
                             .effect = Effect::live,
                             .value = 1e-6,
                             .max = 1e3,
                             .slider_min = 1e-6,
                             .slider_max = 0.1});
  double courant = number({.key = "liquid.courant",
                           .help = "How far liquid that has fallen the tank's height goes in an automatic step",
                           .unit = "cells",
                           .effect = Effect::live,
                           .value = 1.5,
                           .min = 0.01,
                           .max = 4.0});
  std::optional<double> iterations = number_or_auto({.key = "liquid.iterations",
                                                     .help = "Of the pressure solve in each step",
                                                     .effect = Effect::rebuild,
                                                     .min = 1.0,
                                                     .max = 200.0,
                                                     .whole = true});
  double tolerance = number({.key = "liquid.tolerance",
                             .help = "A step that leaves more divergence than this is reported",
                             .effect = Effect::live,
                             .value = 0.005,
                             .min = 1e-12,
                             .max = 1.0});
  double friction = number({.key = "liquid.body_friction",
                            .help = "Where a free body touches a solid",
                            .effect = Effect::live,
                            .value = 0.4,
                            .max = 10.0});
  TankSettings tank = group<TankSettings>();
};

}  // namespace substep::sim
