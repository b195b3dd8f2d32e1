#pragma once

#include "parts/tank.hpp"
#include "solvers/granular/restitution.hpp"

namespace substep::sim {

struct GranularSettings : Settings {
  ContactModel model =
      choice<ContactModel>({.key = "granular.model",
                            .help = "Hertz-Mindlin with spin and friction history, or a cheap spring and dashpot",
                            .effect = Effect::rebuild,
                            .words = {"hertz", "linear"}});
  /// The grains' masses follow from it, or else their sizes do.
  double density = number({.key = "granular.density",
                           .help = "Of a grain",
                           .unit = "kg/m^3",
                           .effect = Effect::restart,
                           .value = 2500.0,
                           .min = 1e-3,
                           .max = 1e6});
  double size_ratio = number({.key = "granular.size_ratio",
                              .help = "The largest radius over the smallest, where masses are not given",
                              .effect = Effect::restart,
                              .value = 1.25,
                              .min = 1.0,
                              .max = 4.0});
  double young = number({.key = "granular.young",
                         .help = "Young's modulus. Stiffer grains need shorter steps",
                         .unit = "Pa",
                         .effect = Effect::live,
                         .value = 2e7,
                         .min = 1.0,
                         .max = 1e13});
  double poisson =
      number({.key = "granular.poisson", .help = "Poisson's ratio", .effect = Effect::live, .value = 0.3, .max = 0.5});
  double restitution = number({.key = "granular.restitution",
                               .help = "The share of its speed that a head-on impact keeps",
                               .effect = Effect::live,
                               .value = 0.5,
                               .min = 0.1,
                               .max = 1.0,
                               .slider_min = 0.2,
                               .slider_max = 1.0});
  double friction = number({.key = "granular.friction",
                            .help = "Coulomb's coefficient, among grains and at walls",
                            .effect = Effect::live,
                            .value = 0.5,
                            .max = 10.0,
                            .slider_max = 1.0});
  double rolling = number({.key = "granular.rolling",
                           .help = "Resistance to rolling, which stands in for corners",
                           .effect = Effect::live,
                           .value = 0.1,
                           .max = 1.0,
                           .slider_max = 0.5,
                           .only_with = {"granular.model", "hertz"}});
  double impact_speed = number({.key = "granular.impact_speed",
                                .help = "Of the impact that sets the automatic step",
                                .unit = "m/s",
                                .effect = Effect::live,
                                .value = 3.0,
                                .min = 1e-6,
                                .max = 1e4});
  double contact_steps = number({.key = "granular.contact_steps",
                                 .help = "Automatic steps in that impact",
                                 .effect = Effect::live,
                                 .value = 25.0,
                                 .min = 8.0,
                                 .max = 1e4});
  TankSettings tank = group<TankSettings>();

  /// Hertz's E* and Mindlin's G*, for two grains.
  [[nodiscard]] double pair_modulus() const { return young / (2.0 * (1.0 - std::pow(poisson, 2))); }
  [[nodiscard]] double pair_shear_modulus() const { return young / (4.0 * (2.0 - poisson) * (1.0 + poisson)); }
};

}  // namespace substep::sim
