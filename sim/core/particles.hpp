#pragma once

#include "snapshot/layout.hpp"

#include <glm/vec3.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace substep::sim {

/// The most particles that any scene or file may have. A device's memory usually sets a lower limit.
inline constexpr std::size_t most_particles = std::size_t{1} << 27U;

/// Z is up. Units are the scene's or the file's.
struct Particle {
  glm::dvec3 position{};
  glm::dvec3 velocity{};
  double mass = 0.0;
  snapshot::Look look{};  // NOLINT(readability-redundant-member-init): an initialiser that leaves it out needs this.
};

/// A particle's index is its identity: it never changes.
using Particles = std::vector<Particle>;

/// Particles that copies of a scene share.
using SharedParticles = std::shared_ptr<const Particles>;
[[nodiscard]] inline SharedParticles share(Particles particles) {
  return std::make_shared<const Particles>(std::move(particles));
}

/// Where most of a set of particles is.
struct Extent {
  glm::dvec3 centre{};
  double radius = 1.0;
};

enum class Centre {
  median,  ///< Of each coordinate. It lies in the largest cluster.
  midway,  ///< Between the outermost tenths each way, so it lies between clusters.
};

/// A centre, and the distance from there that holds nine in ten. Halo particles do not count.
[[nodiscard]] Extent find_extent(const Particles& particles, Centre centre = Centre::median);

/// The median distance to the nearest other particle, over a sample. 0 if there is none.
[[nodiscard]] double typical_spacing(const Particles& particles);

/// Moves the centre of mass to the origin, and stops it.
void centre_on_mass(Particles& particles);

}  // namespace substep::sim
