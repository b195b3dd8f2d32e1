#include "view/scene_picture.hpp"

#include <fmt/format.h>

namespace substep::app {

render::Scenery scenery_of(const Shown& shown) {
  const std::optional<sim::Box>& box = shown.appearance.box;
  if (!box) return {};
  render::Scenery scenery{.box = shown.appearance.walled ? render::Scenery::Box::tank : render::Scenery::Box::periodic,
                          .low = shown.in_frame(box->low),
                          .high = shown.in_frame(box->high)};
  for (const sim::Obstacle& obstacle : shown.obstacles) {
    scenery.obstacles.push_back({.shape = static_cast<render::Obstacle::Shape>(obstacle.shape),
                                 .centre = shown.in_frame(obstacle.centre_at(shown.time)),
                                 .axes = obstacle.axes,
                                 .size = obstacle.size / shown.appearance.frame.radius});
  }
  return scenery;
}

Shown::Shown(const sim::Simulation& simulation, const std::optional<Handoff::View>& view, std::uint64_t generation)
    : parameters(simulation.scene().parameters),
      appearance(simulation.appearance()),
      gauge(appearance.chosen_gauge(parameters)),
      time(simulation.time_at(view && view->stamp.generation == generation ? view->stamp.step : 0)),
      obstacles(simulation.solver().obstacles_at(time)),
      snapshot{.buffer = view ? view->buffer : 0,
               .count = view ? view->stamp.bytes / snapshot::bytes_per_particle : 0,
               .trait = appearance.trait,
               .smallest_radius = static_cast<float>(appearance.smallest_radius / appearance.frame.radius),
               .largest_radius = static_cast<float>(appearance.largest_radius / appearance.frame.radius)},
      stamp(view ? std::optional(view->stamp) : std::nullopt),
      position(view ? static_cast<double>(view->stamp.step) : 0.0) {}

render::OrbitCamera camera_for(const sim::Parameters& parameters) {
  const auto value = [&](const char* key) { return static_cast<float>(parameters.number(key)); };
  return {{value("camera.azimuth")},
          {value("camera.elevation")},
          value("camera.distance"),
          parameters.vector("camera.target")};
}

void set_camera(sim::Parameters& parameters, const render::OrbitCamera& camera) {
  const auto set = [&](const char* key, float value) { parameters.set(key, fmt::format("{:.4g}", value)); };
  set("camera.azimuth", camera.azimuth.value);
  set("camera.elevation", camera.elevation.value);
  set("camera.distance", camera.distance);
  set("camera.target.x", camera.target.x);
  set("camera.target.y", camera.target.y);
  set("camera.target.z", camera.target.z);
}

std::string ramp_of(const Shown& shown) {
  return shown.parameters.word(shown.gauge && shown.gauge->word != "species" ? "look.map" : "look.palette");
}

render::Picture picture_of(const Shown& shown, const render::View& view) {
  const auto value = [&](const char* key) { return static_cast<float>(shown.parameters.number(key)); };
  render::Picture picture{.snapshot = shown.snapshot, .view = view, .scenery = scenery_of(shown)};
  picture.look.style = static_cast<render::Style>(shown.parameters.count("look.style"));
  picture.look.ramp = ramp_of(shown);
  picture.look.shows_quantity = shown.gauge.has_value();
  picture.look.size = value("look.size");
  picture.look.exposure = value("look.exposure");
  picture.look.glow = value("look.glow");
  picture.look.bloom = value("look.bloom");
  picture.look.trails = Seconds{shown.parameters.number("look.trails")};
  picture.continues = shown.continues;
  return picture;
}

}  // namespace substep::app
