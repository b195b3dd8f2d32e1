#include "scene/box_settings.hpp"
#include "scene/common_settings.hpp"
#include "scene/sources/random.hpp"
#include "scene/sources/source.hpp"

#include <substep/error.hpp>

namespace substep::sim {
namespace {

struct ScatterSettings : Settings {
  double speed = number({.key = "particles.speed",
                         .help = "Of every particle, in a random direction",
                         .unit = "length/time",
                         .effect = Effect::restart,
                         .max = 1e15});
};

struct ShapeSettings : Settings {
  std::string radius_help;
  ScatterSettings scatter = group<ScatterSettings>();
  double radius = number({.key = "particles.radius",
                          .help = radius_help,
                          .unit = "length",
                          .effect = Effect::restart,
                          .value = 1.0,
                          .max = 1e15});
  glm::dvec3 centre = to_glm(vector({.key = "particles.centre",
                                     .help = "Of the shape",
                                     .unit = "length",
                                     .effect = Effect::restart,
                                     .min = -1e15,
                                     .max = 1e15}));
};

template <typename Place>
Particles scatter(std::size_t count, const Parameters& parameters, Place place) {
  Random random(parameters.as<RunSettings>().seed);
  const double speed = parameters.as<ScatterSettings>().speed;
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
  const std::optional<BoxSettings> box = solver_box(scene.parameters);
  if (!box) throw InputError("this solver has no box to fill; use the cube source");
  return scatter_in(box->checked(), count, scene.parameters);
}

Particles make_cube(std::size_t count, const Scene& scene) {
  const auto cube = scene.parameters.as<ShapeSettings>();
  return scatter_in({cube.centre - cube.radius, cube.centre + cube.radius}, count, scene.parameters);
}

Particles make_ball(std::size_t count, const Scene& scene) {
  const auto ball = scene.parameters.as<ShapeSettings>();
  return scatter(count, scene.parameters, [&](Random& random) {
    const double distance = ball.radius * std::cbrt(random.uniform());
    return ball.centre + distance * random.direction();
  });
}

}  // namespace

SourceKind box_source() {
  return {.name = "box", .parameters = parameters_of<ScatterSettings>(), .make = make_box};
}

SourceKind ball_source() {
  return {.name = "ball", .parameters = parameters_of<ShapeSettings>("Of the ball"), .make = make_ball};
}

SourceKind cube_source() {
  return {.name = "cube", .parameters = parameters_of<ShapeSettings>("Half of the cube's side"), .make = make_cube};
}

}  // namespace substep::sim
