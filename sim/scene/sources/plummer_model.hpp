#pragma once

#include <cmath>

namespace substep::sim {

struct PlummerModel {
  double mass = 1.0;
  double scale = 1.0;

  [[nodiscard]] double mass_within(double radius) const {
    return mass * std::pow(radius / std::hypot(radius, scale), 3);
  }
  /// The radius that holds `fraction` of the mass.
  [[nodiscard]] double radius_holding(double fraction) const {
    return scale / std::sqrt(std::pow(fraction, -2.0 / 3.0) - 1.0);
  }
  /// Relative to the centre's.
  [[nodiscard]] double density(double radius) const { return std::pow(scale / std::hypot(radius, scale), 5); }
};

}  // namespace substep::sim
