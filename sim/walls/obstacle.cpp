#include "walls/obstacle.hpp"

#include "base/text.hpp"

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

Obstacle obstacle_at(const Parameters& parameters, const std::string& prefix) {
  const auto number = [&](const char* key) {
    return parameters.find(prefix + key) != nullptr ? parameters.number(prefix + key) : 0.0;
  };
  const auto shape = std::find(shape_names().begin(), shape_names().end(), parameters.word(prefix + "shape"));
  const std::size_t name = prefix.find('.') + 1;
  Obstacle obstacle{.name = prefix.substr(name, prefix.size() - name - 1),
                    .shape = static_cast<Obstacle::Shape>(shape - shape_names().begin()),
                    .centre = parameters.vector(prefix + "centre"),
                    .axes = glm::mat3_cast(glm::dquat(glm::radians(parameters.vector(prefix + "turn")))),
                    .size = {number("radius"), number("neck"), number("height") / 2.0},
                    .travel = parameters.vector(prefix + "travel"),
                    .period = number("period")};
  if (obstacle.shape == Obstacle::Shape::box) obstacle.size = parameters.vector(prefix + "size") / 2.0;
  if (number("neck") > number("radius")) {
    throw InputError(
        fmt::format("{0}neck cannot be wider than {0}radius; to open downwards, set turn = [180, 0, 0]", prefix));
  }
  return obstacle;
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

glm::dvec3 Glide::shift_at(double time) const {
  return time >= end ? to : from + velocity_at(start) * std::max(time - start, 0.0);
}

glm::dvec3 Glide::velocity_at(double time) const {
  return time >= start && time < end ? (to - from) / (end - start) : glm::dvec3();
}

std::vector<ParameterSpec> obstacle_parameters(const std::string& name, const std::string& shape) {
  if (std::count(shape_names().begin(), shape_names().end(), shape) == 0) {
    throw InputError(
        fmt::format("obstacles.{}.shape cannot be '{}'{}", name, excerpt(shape), suggestion(shape, shape_names())));
  }
  const auto key = [&](const char* part) { return fmt::format("obstacles.{}.{}", name, part); };
  const auto length = [&](const char* part, const char* help, double value) {
    return ParameterSpec{.key = key(part), .help = help, .unit = "m", .value = value, .min = 1e-9, .max = 1e9};
  };
  const auto offset = [&](const char* part, const char* help) {
    return ParameterSpec{.key = key(part), .help = help, .unit = "m", .min = -1e9, .max = 1e9};
  };
  std::vector<ParameterSpec> specs{{.key = key("shape"), .help = "What it is", .words = {shape}}};
  add_vector(specs, offset("centre", "Where it starts"), {});
  if (shape == "box") {
    add_vector(specs, length("size", "Its sides", 0.0), glm::dvec3(0.2));
  } else {
    specs.push_back(length("radius", shape == "funnel" ? "Of the hole's top" : "Its radius", 0.1));
  }
  if (shape == "funnel") specs.push_back(length("neck", "The radius of the hole's bottom", 0.02));
  if (shape == "funnel" || shape == "cylinder") specs.push_back(length("height", "Along its own z", 0.2));
  add_vector(specs,
             {.key = key("turn"), .help = "About x, then y, then z", .unit = "degrees", .min = -360.0, .max = 360.0},
             {});
  add_vector(specs, offset("travel", "How far it swings from where it starts"), {});
  specs.push_back(
      {.key = key("period"), .help = "Of a swing there and back", .unit = "s", .value = 2.0, .min = 1e-6, .max = 1e9});
  return specs;
}

std::vector<Obstacle> obstacles_of(const Parameters& parameters) {
  std::vector<Obstacle> obstacles;
  for (const ParameterSpec& spec : parameters.all()) {
    if (!spec.key.starts_with("obstacles.") || !spec.key.ends_with(".shape")) continue;
    obstacles.push_back(obstacle_at(parameters, spec.key.substr(0, spec.key.rfind('.') + 1)));
  }
  return obstacles;
}

}  // namespace substep::sim
