#include "view/scene_picture.hpp"
#include "scene/colouring.hpp"

#include <fmt/format.h>

namespace substep::app {

render::Scenery scenery_of(const Shown& shown) {
  const std::optional<sim::Box>& box = shown.appearance.box;
  if (!box) return {};
  render::Scenery scenery{.box = shown.appearance.walled ? render::Scenery::Box::tank : render::Scenery::Box::periodic,
                          .low = shown.in_frame(box->low),
                          .high = shown.in_frame(box->high)};
  for (const sim::Obstacle& moving : shown.obstacles) {
    const sim::Obstacle obstacle = moving.stopped_at(shown.time);
    const std::shared_ptr<const sim::DistanceField>& field = obstacle.field;
    scenery.obstacles.push_back({.shape = static_cast<render::Obstacle::Shape>(obstacle.shape),
                                 .centre = shown.in_frame(obstacle.centre),
                                 .axes = obstacle.axes,
                                 .size = (field ? field->reach() : obstacle.size) / shown.appearance.frame.radius,
                                 .colour = obstacle.colour});
    if (!field) continue;
    scenery.obstacles.back().field = {.samples = {field, &field->samples()},
                                      .counts = field->counts(),
                                      .spacing = static_cast<float>(field->spacing())};
  }
  return scenery;
}

Shown::Shown(const sim::Simulation& simulation, const std::optional<Handoff::View>& view, std::uint64_t generation)
    : parameters(simulation.scene().parameters),
      settings(parameters.as<sim::CommonSettings>()),
      appearance(sim::appearance_of(simulation)),
      scale(sim::chosen_scale(appearance, parameters)),
      time(simulation.time_at(view && view->stamp.generation == generation ? view->stamp.step : 0)),
      obstacles(sim::obstacles_at(simulation, time)),
      snapshot{.buffer = view ? view->buffer : 0,
               .count = view ? view->stamp.bytes / snapshot::bytes_per_particle : 0,
               .trait = appearance.trait,
               .smallest_radius = static_cast<float>(appearance.smallest_radius / appearance.frame.radius),
               .largest_radius = static_cast<float>(appearance.largest_radius / appearance.frame.radius)},
      stamp(view ? std::optional(view->stamp) : std::nullopt),
      position(view ? static_cast<double>(view->stamp.step) : 0.0) {}

render::OrbitCamera camera_for(const sim::Parameters& parameters) {
  const auto camera = parameters.as<sim::CameraSettings>();
  return {{static_cast<float>(camera.azimuth)},
          {static_cast<float>(camera.elevation)},
          static_cast<float>(camera.distance),
          camera.target};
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
  return shown.shows_a_quantity() ? shown.settings.look.map : shown.settings.look.palette;
}

render::Picture picture_of(const Shown& shown, const render::View& view) {
  const sim::LookSettings& look = shown.settings.look;
  render::Picture picture{.snapshot = shown.snapshot, .view = view, .scenery = scenery_of(shown)};
  picture.look.style = static_cast<render::Style>(look.style);
  picture.look.ramp = ramp_of(shown);
  picture.look.shows_quantity = shown.scale.has_value();
  picture.look.size = static_cast<float>(look.size);
  picture.look.exposure = static_cast<float>(look.exposure);
  picture.look.glow = static_cast<float>(look.glow);
  picture.look.bloom = static_cast<float>(look.bloom);
  picture.look.trails = look.trails;
  picture.continues = shown.continues;
  return picture;
}

}  // namespace substep::app
