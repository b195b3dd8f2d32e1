#pragma once

#include "parts/tank.hpp"

namespace substep::sim {

struct WaterSettings : Settings {
  /// The particles' masses follow from it.
  double density = number({.key = "water.density",
                           .help = "At rest",
                           .unit = "kg/m^3",
                           .effect = Effect::restart,
                           .value = 1000.0,
                           .min = 1e-3,
                           .max = 1e6});
  double sound_speed = number({.key = "water.sound_speed",
                               .help = "Ten times the flow's speed keeps compression near 1%",
                               .unit = "m/s",
                               .effect = Effect::live,
                               .value = 40.0,
                               .min = 1e-3,
                               .max = 1e4,
                               .slider_min = 15.0,
                               .slider_max = 100.0});
  double viscosity = number({.key = "water.viscosity",
                             .help = "Kinematic viscosity",
                             .unit = "m^2/s",
                             .effect = Effect::live,
                             .value = 1e-6,
                             .max = 1e3,
                             .slider_min = 1e-6,
                             .slider_max = 0.3});
  double damping = number({.key = "water.damping",
                           .help = "Artificial viscosity, alpha",
                           .effect = Effect::live,
                           .value = 0.02,
                           .max = 1.0,
                           .slider_max = 0.3});
  double diffusion = number({.key = "water.diffusion",
                             .help = "Density diffusion, delta, which smooths the pressure",
                             .effect = Effect::live,
                             .value = 0.1,
                             .max = 1.0});
  double wall_drag = number({.key = "water.wall_drag",
                             .help = "A wall's shear stress over the density times the squared speed. 0 slips freely",
                             .effect = Effect::live,
                             .value = 0.005,
                             .max = 1.0,
                             .slider_max = 0.05});
  double support = number({.key = "water.support",
                           .help = "The radius within which particles feel each other",
                           .unit = "spacings",
                           .effect = Effect::live,
                           .value = 2.6,
                           .min = 2.0,
                           .max = 5.0,
                           .slider_min = 2.4,
                           .slider_max = 4.0});
  double cfl = number({.key = "water.cfl",
                       .help = "How far sound goes in an automatic step, in half supports",
                       .effect = Effect::live,
                       .value = 0.3,
                       .min = 0.001,
                       .max = 1.0});
  TankSettings tank = group<TankSettings>();
};

}  // namespace substep::sim
