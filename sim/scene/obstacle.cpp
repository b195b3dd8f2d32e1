#include "scene/obstacle.hpp"

#include "base/text.hpp"
#include "core/arithmetic.hpp"
#include "core/spelling.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace substep::sim {
namespace {

const std::vector<std::string>& shape_names() {
  static const std::vector<std::string> names{"box", "sphere", "cylinder", "funnel"};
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

  std::string shape_word = word({.key = obstacle_key(name, "shape"),
                                 .help = "What it is",
                                 .effect = Effect::rebuild,
                                 .words = {shape_names().at(static_cast<std::size_t>(shape))}});
  glm::dvec3 centre = to_glm(vector(offset("centre", "Where it starts")));
  glm::dvec3 sides = shape == Shape::box ? to_glm(vector(length("size", "Its sides"), {0.2, 0.2, 0.2})) : glm::dvec3();
  double radius = shape != Shape::box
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
  if (settings.neck > settings.radius) {
    throw InputError(fmt::format("{} cannot be wider than {}; to open downwards, set turn = [180, 0, 0]",
                                 obstacle_key(settings.name, "neck"), obstacle_key(settings.name, "radius")));
  }
  return {.name = settings.name,
          .shape = settings.shape,
          .centre = settings.centre,
          .axes = glm::mat3_cast(glm::dquat(glm::radians(settings.turn))),
          .size = settings.shape == Obstacle::Shape::box
                      ? settings.sides / 2.0
                      : glm::dvec3(settings.radius, settings.neck, settings.height / 2.0),
          .travel = settings.travel,
          .period = settings.period};
}

}  // namespace

glm::dvec3 Obstacle::centre_at(double time) const {
  return centre + travel * (0.5 - 0.5 * std::cos(2.0 * std::numbers::pi * time / period));
}

glm::dvec3 Obstacle::velocity_at(double time) const {
  return travel * (std::numbers::pi / period * std::sin(2.0 * std::numbers::pi * time / period));
}

bool Obstacle::clear_of(glm::dvec3 point, double margin) const {
  const glm::dvec3 p = (point - centre) * axes;
  const double from_axis = std::sqrt(p.x * p.x + p.y * p.y);
  const bool above_or_below = std::abs(p.z) > size.z + margin;
  switch (shape) {
    case Shape::box: return above_or_below || std::abs(p.x) > size.x + margin || std::abs(p.y) > size.y + margin;
    case Shape::sphere: return glm::length(p) > size.x + margin;
    case Shape::cylinder: return above_or_below || from_axis > size.x + margin;
    default: {
      const glm::dvec2 across = glm::normalize(glm::dvec2(-2.0 * size.z, size.x - size.y));
      return above_or_below || glm::dot(glm::dvec2(from_axis - size.y, p.z + size.z), across) > margin;
    }
  }
}

std::vector<ParameterSpec> obstacle_parameters(const std::string& name, const std::string& shape) {
  return parameters_of<ObstacleSettings>(name, shape_named(name, shape));
}

std::vector<Obstacle> obstacles_of(const Parameters& parameters) {
  std::vector<Obstacle> obstacles;
  for (const ParameterSpec& spec : parameters.all()) {
    if (!spec.key.starts_with("obstacles.") || !spec.key.ends_with(".shape")) continue;
    const std::size_t start = spec.key.find('.') + 1;
    const std::string name = spec.key.substr(start, spec.key.rfind('.') - start);
    obstacles.push_back(obstacle_from(parameters.as<ObstacleSettings>(name, shape_named(name, spec.text()))));
  }
  return obstacles;
}

}  // namespace substep::sim
