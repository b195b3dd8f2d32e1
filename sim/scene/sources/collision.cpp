// Two equal galaxies on a parabolic orbit, both turning with it, which draws out the longest tails (Toomre and Toomre
// 1972).

#include "scene/common_settings.hpp"
#include "scene/sources/galaxy.hpp"
#include "scene/sources/source.hpp"

#include <substep/error.hpp>

#include <glm/gtc/quaternion.hpp>

namespace substep::sim {
namespace {

constexpr double first_disc_tilt = 15.0;  // In degrees. Its tail then leaves the orbit's plane, and is seen apart.
constexpr std::uint64_t second_disc_seed_bits = 0x5EED;

struct CollisionSettings : Settings {
  GalaxySettings galaxy = group<GalaxySettings>();
  double separation = number({.key = "collision.separation",
                              .help = "Between the centres at the start",
                              .unit = "length",
                              .effect = Effect::restart,
                              .value = 20.0,
                              .min = 1.0,
                              .max = 1000.0});
  double pericentre = number({.key = "collision.pericentre",
                              .help = "How near two points on their orbit would come",
                              .unit = "length",
                              .effect = Effect::restart,
                              .value = 4.5,
                              .max = 1000.0});
  double tilt = number({.key = "collision.tilt",
                        .help = "Of the second disc, from the plane of the orbit",
                        .unit = "degrees",
                        .effect = Effect::restart,
                        .value = 35.0,
                        .min = -180.0,
                        .max = 180.0});
};

Particles make_collision(std::size_t count, const Scene& scene) {
  const auto settings = scene.parameters.as<CollisionSettings>();
  const auto gravity = scene.parameters.as<NewtonSettings>();
  const double apart = settings.separation;
  const double nearest = settings.pericentre;
  if (nearest > apart) throw InputError("collision.pericentre cannot be more than collision.separation");
  const double mass = 2.0 * (1.0 + settings.galaxy.bulge_mass + settings.galaxy.halo_mass);
  const double speed = std::sqrt(2.0 * gravity.constant * mass / apart);
  const double across = std::sqrt(nearest / apart);
  const glm::dvec3 velocity = speed * glm::dvec3(-std::sqrt(1.0 - across * across), across, 0.0);

  Particles particles;
  std::uint64_t seed = scene.parameters.as<RunSettings>().seed;
  for (const double side : {0.5, -0.5}) {
    const std::size_t share = particles.empty() ? count - count / 2 : count / 2;
    if (share == 0) continue;
    const double tilt = side > 0.0 ? first_disc_tilt : -settings.tilt;
    const glm::dquat turn = glm::angleAxis(glm::radians(tilt), glm::dvec3(1, 0, 0));
    for (Particle particle : make_galaxy(share, settings.galaxy, gravity, seed)) {
      particle.position = turn * particle.position + glm::dvec3(side * apart, 0, 0);
      particle.velocity = turn * particle.velocity + side * velocity;
      particles.push_back(particle);
    }
    seed ^= second_disc_seed_bits;
  }
  return particles;
}

}  // namespace

SourceKind collision_source() {
  return {.name = "collision", .parameters = parameters_of<CollisionSettings>(), .make = make_collision};
}

}  // namespace substep::sim
