#include "scene/obstacle.hpp"

#include "base/text.hpp"
#include "core/arithmetic.hpp"
#include "core/spelling.hpp"
#include "scene/mesh.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace substep::sim {
namespace {

const std::vector<std::string>& shape_names() {
  static const std::vector<std::string> names{"box", "sphere", "cylinder", "funnel", "mesh"};
  return names;
}

std::string obstacle_key(const std::string& name, const char* part) {
  return fmt::format("obstacles.{}.{}", name, part);
}

// Which keys there are depends on the shape.
struct ObstacleSettings : Settings {
  using Shape = Obstacle::Shape;

  std::string name;
  Shape shape = Shape::box;
  MeshDeclaration mesh;

  std::string shape_word = word({.key = obstacle_key(name, "shape"),
                                 .help = "What it is",
                                 .effect = Effect::rebuild,
                                 .words = {shape_names().at(static_cast<std::size_t>(shape))}});
  glm::dvec3 centre = to_glm(vector(offset("centre", "Where it starts"), mesh.centre()));
  glm::dvec3 sides = shape == Shape::box    ? to_glm(vector(length("size", "Its sides"), {0.2, 0.2, 0.2}))
                     : shape == Shape::mesh ? to_glm(vector(mesh.size(Effect::rebuild), mesh.sides()))
                                            : glm::dvec3();
  bool hollow = shape == Shape::mesh && flag({.key = obstacle_key(name, "hollow"),
                                              .help = "Leaves room inside a closed surface",
                                              .effect = Effect::rebuild});
  double radius = shape != Shape::box && shape != Shape::mesh
                      ? number(length("radius", shape == Shape::funnel ? "Of the hole's top" : "Its radius", 0.1))
                      : 0.0;
  double neck = shape == Shape::funnel ? number(length("neck", "The radius of the hole's bottom", 0.02)) : 0.0;
  double height =
      shape == Shape::funnel || shape == Shape::cylinder ? number(length("height", "Along its own z", 0.2)) : 0.0;
  glm::dvec3 turn = to_glm(vector({.key = obstacle_key(name, "turn"),
                                   .help = "About x, then y, then z",
                                   .unit = "degrees",
                                   .effect = Effect::rebuild,
                                   .min = -360.0,
                                   .max = 360.0}));
  glm::dvec3 travel = to_glm(vector(offset("travel", "How far it swings from where it starts")));
  double period = number({.key = obstacle_key(name, "period"),
                          .help = "Of a swing there and back",
                          .unit = "s",
                          .effect = Effect::rebuild,
                          .value = 2.0,
                          .min = 1e-6,
                          .max = 1e9});
  glm::dvec3 spin = to_glm(vector({.key = obstacle_key(name, "spin"),
                                   .help = "About the scene's axes, through its centre",
                                   .unit = "degrees/s",
                                   .effect = Effect::rebuild,
                                   .min = -1e5,
                                   .max = 1e5}));
  double density = number({.key = obstacle_key(name, "density"),
                           .help = "Makes it a free body, in a liquid",
                           .unit = "kg/m^3",
                           .effect = Effect::rebuild,
                           .min = 1e-3,
                           .max = 1e6,
                           .words = {"fixed"}});
  int colour = choice<int>({.key = obstacle_key(name, "colour"),
                            .help = "How it is drawn",
                            .effect = Effect::rebuild,
                            .words = {"clay", "stone", "sand", "wood", "white", "red", "yellow", "green", "blue"}});

 private:
  [[nodiscard]] ParameterSpec offset(const char* part, const char* help) const {
    return {
        .key = obstacle_key(name, part), .help = help, .unit = "m", .effect = Effect::rebuild, .min = -1e9, .max = 1e9};
  }

  [[nodiscard]] ParameterSpec length(const char* part, const char* help, double value = 0.0) const {
    ParameterSpec spec = offset(part, help);
    spec.value = value;
    spec.min = 1e-9;
    return spec;
  }
};

Obstacle::Shape shape_named(const std::string& obstacle, const std::string& word) {
  const auto found = std::find(shape_names().begin(), shape_names().end(), word);
  if (found != shape_names().end()) return static_cast<Obstacle::Shape>(found - shape_names().begin());
  throw InputError(
      fmt::format("obstacles.{}.shape cannot be '{}'{}", obstacle, excerpt(word), suggestion(word, shape_names())));
}

Obstacle obstacle_from(const ObstacleSettings& settings) {
  const bool free = settings.density > 0.0;
  if (free && (settings.travel != glm::dvec3() || settings.spin != glm::dvec3())) {
    throw InputError(fmt::format("obstacles.{} has a density, so the liquid moves it; it cannot also travel or spin",
                                 settings.name));
  }
  if (free && settings.shape == Obstacle::Shape::funnel) {
    throw InputError(
        fmt::format("obstacles.{} is a funnel, which has no outer edge, so it cannot have a density", settings.name));
  }
  if (settings.neck > settings.radius) {
    throw InputError(fmt::format("{} cannot be wider than {}; to open downwards, set turn = [180, 0, 0]",
                                 obstacle_key(settings.name, "neck"), obstacle_key(settings.name, "radius")));
  }
  return {.name = settings.name,
          .shape = settings.shape,
          .centre = settings.centre,
          .axes = glm::mat3_cast(glm::dquat(glm::radians(settings.turn))),
          .size = settings.shape == Obstacle::Shape::box || settings.shape == Obstacle::Shape::mesh
                      ? settings.sides / 2.0
                      : glm::dvec3(settings.radius, settings.neck, settings.height / 2.0),
          .travel = settings.travel,
          .period = settings.period,
          .spin = glm::radians(settings.spin),
          .density = free ? std::optional(settings.density) : std::nullopt,
          .colour = settings.colour};
}

}  // namespace

glm::dvec3 Obstacle::centre_at(double time) const {
  return centre + travel * (0.5 - 0.5 * std::cos(2.0 * std::numbers::pi * time / period));
}

glm::dvec3 Obstacle::velocity_at(double time) const {
  return travel * (std::numbers::pi / period * std::sin(2.0 * std::numbers::pi * time / period));
}

glm::dquat Obstacle::spun_at(double time) const {
  const double rate = glm::length(spin);
  return rate > 0.0 ? glm::angleAxis(rate * time, spin / rate) : glm::dquat(1.0, 0.0, 0.0, 0.0);
}

Obstacle Obstacle::stopped_at(double time) const {
  Obstacle stopped = *this;
  stopped.centre = centre_at(time);
  stopped.axes = glm::mat3_cast(spun_at(time)) * axes;
  stopped.travel = stopped.spin = {};
  return stopped;
}

glm::dvec3 Obstacle::reach() const {
  switch (shape) {
    case Shape::box: return size;
    case Shape::sphere: return glm::dvec3(size.x);
    case Shape::cylinder: return {size.x, size.x, size.z};
    case Shape::mesh: return field->reach();
    default: return {1e10, 1e10, size.z};
  }
}

double Obstacle::distance_from(glm::dvec3 own) const {
  if (shape == Shape::mesh) return field->distance_at(own);
  if (shape == Shape::sphere) return glm::length(own) - size.x;
  const glm::dvec3 beyond = shape == Shape::box
                                ? glm::abs(own) - size
                                : glm::dvec3(std::hypot(own.x, own.y) - size.x, -HUGE_VAL, std::abs(own.z) - size.z);
  return glm::length(glm::max(beyond, 0.0)) + std::min(largest_of(beyond), 0.0);
}

bool Obstacle::clear_of(glm::dvec3 point, double margin) const {
  const glm::dvec3 p = (point - centre) * axes;
  const double from_axis = std::sqrt(p.x * p.x + p.y * p.y);
  const bool above_or_below = std::abs(p.z) > size.z + margin;
  switch (shape) {
    case Shape::box: return above_or_below || std::abs(p.x) > size.x + margin || std::abs(p.y) > size.y + margin;
    case Shape::sphere: return glm::length(p) > size.x + margin;
    case Shape::cylinder: return above_or_below || from_axis > size.x + margin;
    case Shape::mesh: return field->distance_at(p) > margin;
    default: {
      const glm::dvec2 across = glm::normalize(glm::dvec2(-2.0 * size.z, size.x - size.y));
      return above_or_below || glm::dot(glm::dvec2(from_axis - size.y, p.z + size.z), across) > margin;
    }
  }
}

std::vector<ParameterSpec> obstacle_parameters(const std::string& name, const std::string& shape, const Mesh* mesh) {
  return parameters_of<ObstacleSettings>(name, shape_named(name, shape), MeshDeclaration{"obstacles." + name, mesh});
}

std::vector<Obstacle> obstacles_of(const Scene& scene, double half_thickness) {
  std::vector<Obstacle> obstacles;
  for (const std::string& name : names_of_tables(scene.parameters, "obstacles", "shape")) {
    const Obstacle::Shape shape = shape_named(name, scene.parameters.at(obstacle_key(name, "shape")).text());
    const auto settings = scene.parameters.as<ObstacleSettings>(name, shape, MeshDeclaration{"obstacles." + name});
    Obstacle& obstacle = obstacles.emplace_back(obstacle_from(settings));
    if (shape != Obstacle::Shape::mesh) continue;
    obstacle.field = field_of(scene, settings.mesh.table, {settings.sides, half_thickness, settings.hollow});
  }
  return obstacles;
}

std::vector<std::string> names_of_tables(const Parameters& parameters, std::string_view kind, std::string_view key) {
  std::vector<std::string> names;
  const std::string start = fmt::format("{}.", kind);
  const std::string end = fmt::format(".{}", key);
  for (const ParameterSpec& spec : parameters.all()) {
    if (!spec.key.starts_with(start) || !spec.key.ends_with(end)) continue;
    names.push_back(spec.key.substr(start.size(), spec.key.size() - start.size() - end.size()));
  }
  return names;
}

}  // namespace substep::sim
