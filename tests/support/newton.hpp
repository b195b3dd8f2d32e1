#pragma once

// Newtonian gravity on the host, in the plainest form: the reference for every gravity kernel.

#include "core/particles.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace substep::test {

struct Newton {
  double constant = 1.0;
  double softening = 0.0;

  [[nodiscard]] double distance(const sim::Particle& a, const sim::Particle& b) const {
    return std::hypot(glm::distance(a.position, b.position), softening);
  }

  [[nodiscard]] glm::dvec3 acceleration(const sim::Particles& bodies, std::size_t index) const {
    glm::dvec3 sum{};
    for (const sim::Particle& other : bodies) {
      const double r = distance(other, bodies[index]);
      if (r > 0.0) sum += constant * other.mass * (other.position - bodies[index].position) / (r * r * r);
    }
    return sum;
  }

  [[nodiscard]] double energy(const sim::Particles& bodies) const {
    double sum = 0.0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      sum += bodies[i].mass * glm::dot(bodies[i].velocity, bodies[i].velocity) / 2;
      for (std::size_t j = 0; j < i; ++j)
        sum -= constant * bodies[i].mass * bodies[j].mass / distance(bodies[i], bodies[j]);
    }
    return sum;
  }
};

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.at(values.size() / 2);
}

}  // namespace substep::test
