#include "grid/box.hpp"
#include "sources/random.hpp"
#include "sources/source.hpp"

#include <substep/error.hpp>

namespace substep::sim {
namespace {

template <typename Place>
Particles scatter(std::size_t count, const Parameters& parameters, Place place) {
  Random random(parameters.count("particles.seed"));

  const double speed = parameters.number("particles.speed");
  Particles particles(count);
  for (Particle& particle : particles) {
    particle.position = place(random);
    particle.velocity = speed * random.direction();
    particle.mass = 1.0 / static_cast<double>(count);
    particle.look = snapshot::Look(snapshot::Population::star, random.uniform());
  }
  return particles;
}

Particles scatter_in(const Box& box, std::size_t count, const Parameters& parameters) {
  return scatter(count, parameters, [&](Random& random) {
    return box.low + box.size() * glm::dvec3{random.uniform(), random.uniform(), random.uniform()};
  });
}

Particles make_box(std::size_t count, const Scene& scene) {
  if (scene.parameters.find("box.low.x") == nullptr)
    throw InputError("this solver has no box to fill; use the cube source");
  return scatter_in(box_of(scene.parameters), count, scene.parameters);
}

Particles make_cube(std::size_t count, const Scene& scene) {
  const glm::dvec3 centre = scene.parameters.vector("particles.centre");
  const double radius = scene.parameters.number("particles.radius");
  return scatter_in({centre - radius, centre + radius}, count, scene.parameters);
}

Particles make_ball(std::size_t count, const Scene& scene) {
  const glm::dvec3 centre = scene.parameters.vector("particles.centre");
  const double radius = scene.parameters.number("particles.radius");
  return scatter(count, scene.parameters, [&](Random& random) {
    const double distance = radius * std::cbrt(random.uniform());
    return centre + distance * random.direction();
  });
}

ParameterSpec speed_parameter() {
  return {
      .key = "particles.speed", .help = "Of every particle, in a random direction", .unit = "length/time", .max = 1e15};
}

std::vector<ParameterSpec> shape_parameters(const char* radius) {
  std::vector<ParameterSpec> specs{
      speed_parameter(), {.key = "particles.radius", .help = radius, .unit = "length", .value = 1.0, .max = 1e15}};
  add_vector(specs, {.key = "particles.centre", .help = "Of the shape", .unit = "length", .min = -1e15, .max = 1e15},
             {});
  return specs;
}

}  // namespace

SourceKind box_source() {
  return {.name = "box", .parameters = {speed_parameter()}, .make = make_box};
}

SourceKind ball_source() {
  return {.name = "ball", .parameters = shape_parameters("Of the ball"), .make = make_ball};
}

SourceKind cube_source() {
  return {.name = "cube", .parameters = shape_parameters("Half of the cube's side"), .make = make_cube};
}

}  // namespace substep::sim
