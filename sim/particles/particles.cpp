#include "particles/particles.hpp"

#include "telemetry/statistics.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace substep::sim {

Extent find_extent(const Particles& particles) {
  // A sample will do. Its stride is odd, so that it does not keep to one column of a lattice.
  const std::size_t stride = particles.size() / 200'000 * 2 + 1;
  const auto quantile = [&](double fraction, auto value_of) {
    std::vector<double> values;
    for (std::size_t index = 0; index < particles.size(); index += stride) {
      const Particle& particle = particles[index];
      if (particle.look.population() != snapshot::Population::halo) values.push_back(value_of(particle.position));
    }
    return percentile(std::move(values), fraction);
  };
  Extent extent;
  for (int axis = 0; axis < 3; ++axis) extent.centre[axis] = quantile(0.5, [&](glm::dvec3 p) { return p[axis]; });
  for (const double fraction : {0.9, 1.0}) {
    const double radius = quantile(fraction, [&](glm::dvec3 p) { return glm::distance(p, extent.centre); });
    if (radius > 0.0) return {.centre = extent.centre, .radius = radius};
  }
  return extent;
}

void centre_on_mass(Particles& particles) {
  Particle total;
  for (const Particle& particle : particles) {
    total.mass += particle.mass;
    total.position += particle.mass * particle.position;
    total.velocity += particle.mass * particle.velocity;
  }
  if (total.mass <= 0.0) return;
  for (Particle& particle : particles) {
    particle.position -= total.position / total.mass;
    particle.velocity -= total.velocity / total.mass;
  }
}

}  // namespace substep::sim
