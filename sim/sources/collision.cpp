// Two equal galaxies on a parabolic orbit, both turning with it, which draws out the longest tails (Toomre and Toomre
// 1972).

#include "sources/source.hpp"

#include <substep/error.hpp>

#include <glm/gtc/quaternion.hpp>

namespace substep::sim {
namespace {

Particles make_collision(std::size_t count, const Scene& scene) {
  const Parameters& parameters = scene.parameters;
  const double apart = parameters.number("collision.separation");
  const double nearest = parameters.number("collision.pericentre");
  if (nearest > apart) throw InputError("collision.pericentre cannot be more than collision.separation");
  const double mass = 2.0 * (1.0 + parameters.number("galaxy.bulge_mass") + parameters.number("galaxy.halo_mass"));
  const double speed = std::sqrt(2.0 * gravity_setting(parameters, "gravity.constant", 1.0) * mass / apart);
  const double across = std::sqrt(nearest / apart);
  const glm::dvec3 velocity = speed * glm::dvec3(-std::sqrt(1.0 - across * across), across, 0.0);

  Particles particles;
  Scene one = scene;
  for (const double side : {0.5, -0.5}) {
    const std::size_t share = particles.empty() ? count - count / 2 : count / 2;
    if (share == 0) continue;
    const double tilt = side > 0.0 ? 15.0 : -parameters.number("collision.tilt");
    const glm::dquat turn = glm::angleAxis(glm::radians(tilt), glm::dvec3(1, 0, 0));
    for (Particle particle : galaxy_source().make(share, one)) {
      particle.position = turn * particle.position + glm::dvec3(side * apart, 0, 0);
      particle.velocity = turn * particle.velocity + side * velocity;
      particles.push_back(particle);
    }
    one.parameters.set("particles.seed", static_cast<double>(parameters.count("particles.seed") ^ 0x5EEDU));
  }
  return particles;
}

}  // namespace

SourceKind collision_source() {
  std::vector<ParameterSpec> specs = galaxy_source().parameters;
  specs.push_back({.key = "collision.separation",
                   .help = "Between the centres at the start",
                   .unit = "length",
                   .value = 20.0,
                   .min = 1.0,
                   .max = 1000.0});
  specs.push_back({.key = "collision.pericentre",
                   .help = "How near two points on their orbit would come",
                   .unit = "length",
                   .value = 4.5,
                   .max = 1000.0});
  specs.push_back({.key = "collision.tilt",
                   .help = "Of the second disc, from the plane of the orbit",
                   .unit = "degrees",
                   .value = 35.0,
                   .min = -180.0,
                   .max = 180.0});
  return {.name = "collision", .parameters = specs, .make = make_collision};
}

}  // namespace substep::sim
