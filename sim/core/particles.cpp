#include "core/particles.hpp"

#include "base/statistics.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace substep::sim {

Extent find_extent(const Particles& particles, Centre centre) {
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
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = [&](double fraction) { return quantile(fraction, [&](glm::dvec3 p) { return p[axis]; }); };
    extent.centre[axis] = centre == Centre::median ? along(0.5) : std::midpoint(along(0.1), along(0.9));
  }
  for (const double fraction : {0.9, 1.0}) {
    const double radius = quantile(fraction, [&](glm::dvec3 p) { return glm::distance(p, extent.centre); });
    if (radius > 0.0) return {.centre = extent.centre, .radius = radius};
  }
  return extent;
}

double typical_spacing(const Particles& particles) {
  constexpr std::size_t samples = 31;
  std::vector<double> nearest;
  for (std::size_t index = 0; index < particles.size(); index += particles.size() / samples + 1) {
    double least = HUGE_VAL;
    for (const Particle& other : particles) {
      const glm::dvec3 offset = other.position - particles[index].position;
      if (const double squared = glm::dot(offset, offset); squared > 0.0) least = std::min(least, squared);
    }
    if (std::isfinite(least)) nearest.push_back(std::sqrt(least));
  }
  return percentile(std::move(nearest), 0.5);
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
