#include "sources/random.hpp"
#include "sources/source.hpp"

namespace substep::sim {
namespace {

template <typename Place>
Particles scatter(std::size_t count, const Parameters& parameters, Place place) {
  Random random(parameters.count("particles.seed"));
  const glm::dvec3 centre = parameters.vector("particles.centre");
  const double radius = parameters.number("particles.radius");
  const double speed = parameters.number("particles.speed");
  Particles particles(count);
  for (Particle& particle : particles) {
    particle.position = centre + radius * place(random);
    particle.velocity = speed * random.direction();
    particle.mass = 1.0 / static_cast<double>(count);
    particle.look = snapshot::Look(snapshot::Population::star, random.uniform());
  }
  return particles;
}

std::vector<ParameterSpec> shape_parameters(const char* radius) {
  std::vector<ParameterSpec> specs{
      {.key = "particles.radius", .help = radius, .unit = "length", .value = 1.0, .max = 1e15},
      {.key = "particles.speed",
       .help = "Of every particle, in a random direction",
       .unit = "length/time",
       .max = 1e15}};
  add_vector(specs, {.key = "particles.centre", .help = "Of the shape", .unit = "length", .min = -1e15, .max = 1e15},
             {});
  return specs;
}

}  // namespace

SourceKind ball_source() {
  return {
      .name = "ball", .parameters = shape_parameters("Of the ball"), .make = [](std::size_t count, const Scene& scene) {
        return scatter(count, scene.parameters, [](Random& random) {
          const double distance = std::cbrt(random.uniform());
          return distance * random.direction();
        });
      }};
}

SourceKind cube_source() {
  return {.name = "cube",
          .parameters = shape_parameters("Half of the cube's side"),
          .make = [](std::size_t count, const Scene& scene) {
            return scatter(count, scene.parameters, [](Random& random) {
              return 2.0 * glm::dvec3{random.uniform(), random.uniform(), random.uniform()} - 1.0;
            });
          }};
}

}  // namespace substep::sim
