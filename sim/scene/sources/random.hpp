#pragma once

#include <glm/vec3.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace substep::sim {

/// Seeded random numbers. The standard's distributions differ between libraries, so these are spelled out.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Between 0 and 1, and never either.
  double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }
  double angle() { return 2.0 * std::numbers::pi * uniform(); }

  double normal() {
    const double radius = std::sqrt(-2.0 * std::log(uniform()));
    return radius * std::cos(angle());
  }

  glm::dvec3 direction() {
    const double z = 2.0 * uniform() - 1.0;
    const double around = angle();
    const double ring = std::sqrt(1.0 - z * z);
    return {ring * std::cos(around), ring * std::sin(around), z};
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace substep::sim
