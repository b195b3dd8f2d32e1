// Sampled from the distribution function, after Aarseth, Henon and Wielen (1974).

#include "scene/common_settings.hpp"
#include "scene/newton_settings.hpp"
#include "scene/sources/plummer_model.hpp"
#include "scene/sources/random.hpp"
#include "scene/sources/source.hpp"

namespace substep::sim {
namespace {

constexpr PlummerModel standard_plummer{.mass = 1.0, .scale = 3.0 * std::numbers::pi / 16.0};
constexpr double sampled_mass = 0.999;  // The rest would lie hundreds of radii out.

// As a share of the escape speed, whose density q^2 (1 - q^2)^3.5 stays below 0.1.
double sample_speed(Random& random) {
  for (;;) {
    const double q = random.uniform();
    if (0.1 * random.uniform() < q * q * std::pow(1.0 - q * q, 3.5)) return q;
  }
}

Particles make_plummer(std::size_t count, const Scene& scene) {
  Random random(scene.parameters.as<RunSettings>().seed);
  const double constant = scene.parameters.as<NewtonSettings>().constant;
  Particles particles(count);
  for (Particle& particle : particles) {
    const double radius = standard_plummer.radius_holding(sampled_mass * random.uniform());
    const double speed = sample_speed(random) * std::sqrt(2.0 * constant / std::hypot(radius, standard_plummer.scale));
    particle.position = radius * random.direction();
    particle.velocity = speed * random.direction();
    particle.mass = 1.0 / static_cast<double>(count);
    particle.look = snapshot::Look(snapshot::Population::star, std::pow(random.uniform(), 1.8));
  }
  centre_on_mass(particles);
  return particles;
}

}  // namespace

SourceKind plummer_source() {
  return {.name = "plummer", .parameters = {}, .make = make_plummer};
}

}  // namespace substep::sim
