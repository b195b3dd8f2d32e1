#include "scene/flow_settings.hpp"

#include "scene/box_settings.hpp"
#include "scene/obstacle.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::sim {
namespace {

constexpr const char* spare_key = "particles.spare";

ParameterSpec flow_key(std::string key, const char* help, const char* unit, double min = -1e9, double value = 0.0) {
  return {.key = std::move(key),
          .help = help,
          .unit = unit,
          .effect = Effect::rebuild,
          .value = value,
          .min = min,
          .max = 1e9};
}

struct EmitterSettings : Settings {
  std::string table;
  glm::dvec3 centre = to_glm(vector(flow_key(table + ".centre", "Of the disc that particles leave", "m")));
  glm::dvec3 velocity =
      to_glm(vector(flow_key(table + ".velocity", "Of the particles. The disc faces this way", "m/s"), {0, 0, -1}));
  double radius = number(flow_key(table + ".radius", "Of the disc", "m", 1e-9, 0.05));
  double start = number(flow_key(table + ".start", "When it opens", "s", 0.0));
  std::optional<double> stop = number_or_auto(flow_key(table + ".stop", "When it shuts; auto is never", "s", 1e-9));
};

struct DrainSettings : Settings {
  std::string table;
  glm::dvec3 centre = to_glm(vector(flow_key(table + ".centre", "Of the box in which particles vanish", "m")));
  glm::dvec3 sides = to_glm(vector(flow_key(table + ".size", "Its sides", "m", 1e-9), {0.2, 0.2, 0.2}));
};

}  // namespace

std::vector<ParameterSpec> emitter_parameters(const std::string& name) {
  std::vector<ParameterSpec> specs = parameters_of<EmitterSettings>("emitters." + name);
  specs.push_back({.key = spare_key,
                   .help = "The share of the count that starts absent, for the emitters to use",
                   .value = 0.5,
                   .max = 1.0});
  return specs;
}

std::vector<ParameterSpec> drain_parameters(const std::string& name) {
  return parameters_of<DrainSettings>("drains." + name);
}

std::vector<Emitter> emitters_of(const Parameters& parameters) {
  std::vector<Emitter> emitters;
  for (const std::string& name : names_of_tables(parameters, "emitters", "radius")) {
    const auto settings = parameters.as<EmitterSettings>("emitters." + name);
    if (glm::length(settings.velocity) < 1e-9) {
      throw InputError(
          fmt::format("emitters.{}.velocity cannot be zero, since it says which way the disc faces", name));
    }
    const Box tank = solver_box(parameters).value().checked();
    if (settings.centre != glm::clamp(settings.centre, tank.low, tank.high)) {
      throw InputError(fmt::format("emitters.{}.centre is outside the tank, which box.low and box.high give", name));
    }
    emitters.push_back({name, settings.centre, settings.velocity, settings.radius, settings.start, settings.stop});
  }
  return emitters;
}

std::vector<Box> drains_of(const Parameters& parameters) {
  std::vector<Box> drains;
  for (const std::string& name : names_of_tables(parameters, "drains", "size.x")) {
    const auto settings = parameters.as<DrainSettings>("drains." + name);
    drains.push_back({settings.centre - settings.sides / 2.0, settings.centre + settings.sides / 2.0});
  }
  return drains;
}

double spare_share(const Parameters& parameters) {
  const ParameterSpec* spare = parameters.find(spare_key);
  return spare != nullptr ? spare->value : 0.0;
}

std::size_t capacity_for(std::size_t present, const Scene& scene) {
  const double spare = spare_share(scene.parameters);
  if (spare < 1.0)
    return static_cast<std::size_t>(std::min(std::round(static_cast<double>(present) / (1.0 - spare)), 1e18));
  if (!scene.particles) return present;
  throw InputError("particles.spare = 1 would leave out every particle that is listed; set it below 1");
}

std::size_t count_to_make(std::size_t capacity, const Scene& scene) {
  const double spare = spare_share(scene.parameters);
  if (spare == 1.0) return capacity;
  return std::max<std::size_t>(static_cast<std::size_t>(std::round(static_cast<double>(capacity) * (1.0 - spare))), 1);
}

Particles with_spares(Particles made, std::size_t capacity, const Scene& scene) {
  const std::size_t present = spare_share(scene.parameters) < 1.0 ? made.size() : 0;
  const Particle absent{.position = made.front().position};
  made.resize(present);
  made.resize(std::max(capacity, present), absent);
  return made;
}

}  // namespace substep::sim
