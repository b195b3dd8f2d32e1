#include "view/scene_picture.hpp"

#include "core/snapshot_layout.hpp"
#include "scene/colouring.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>

namespace substep::app {
namespace {

// In radii of a snapshot's frame. Nine particles in ten start within one, and the rest are still worth seeing.
constexpr float reach_without_a_box = 1.4F;

std::optional<render::Field> field_in(const std::optional<Handoff::View>& view, const Shown& shown) {
  const std::optional<sim::DrawnField>& field = shown.appearance.field;
  if (!field) return std::nullopt;
  return render::Field{
      .buffer = view ? view->buffer : 0,
      .first_word = view ? view->stamp.bytes / snapshot::bytes_per_cell - field->width * field->height : 0,
      .cells = glm::ivec2(field->width, field->height),
      .is_colour = field->is_colour,
      .ramp = shown.settings.look.map,
      .low = glm::vec2(shown.in_frame(field->box.low)),
      .high = glm::vec2(shown.in_frame(field->box.high))};
}

}  // namespace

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
      particles(simulation.count()),
      layout(sim::layout_of(appearance, particles)),
      snapshot{.buffer = view ? view->buffer : 0,
               .count = view ? layout.count : 0,
               .trait = appearance.trait,
               .smallest_radius = static_cast<float>(appearance.smallest_radius / appearance.frame.radius),
               .largest_radius = static_cast<float>(appearance.largest_radius / appearance.frame.radius),
               .has_extras = layout.has_extras,
               .extras_buffer = view ? view->buffer : 0},
      field(field_in(view, *this)),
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

glm::vec3 Shown::middle() const {
  return field ? glm::vec3((field->low + field->high) / 2.0F, 0.0F) : glm::vec3();
}

render::View view_of(const Shown& shown, render::OrbitCamera camera, const render::Fit& fit) {
  camera.flat = shown.field.has_value();
  if (camera.flat) camera.target.z = 0.0F;
  camera.target += shown.middle();
  return camera.view(fit);
}

// By the scene's own camera and not the user's, so that zooming and orbiting do not change the fit.
render::Fit fit_of(const Shown& shown, const std::optional<render::FreeArea>& area, float aspect) {
  const render::FreeArea whole{.size = {aspect, 1.0F}};
  const render::FreeArea free = area.value_or(whole);
  if (shown.field) {
    const render::OrbitCamera usual;  // So that camera.distance zooms from the fitted picture.
    const glm::vec2 scales =
        free.size * usual.distance / ((shown.field->high - shown.field->low) * usual.view().focal_length);
    return {free.centre, std::min(scales.x, scales.y)};
  }
  const render::OrbitCamera camera = camera_for(shown.parameters);
  const std::optional<sim::Box>& box = shown.appearance.box;
  const glm::vec2 reach = box ? camera.reach_of(shown.in_frame(box->low), shown.in_frame(box->high))
                              : glm::vec2(reach_without_a_box * camera.view().focal_length / camera.distance);
  // Only what that camera shows in the whole picture has to fit into the free area.
  return render::Fit::into(free, glm::min(reach, whole.size / 2.0F));
}

std::string ramp_of(const Shown& shown) {
  return shown.shows_a_quantity() ? shown.settings.look.map : shown.settings.look.palette;
}

render::Picture picture_of(const Shown& shown, const render::View& view) {
  const sim::LookSettings& look = shown.settings.look;
  render::Picture picture{.snapshot = shown.snapshot, .field = shown.field, .view = view, .scenery = scenery_of(shown)};
  picture.look.style = static_cast<render::Style>(look.style);
  picture.look.ramp = ramp_of(shown);
  picture.look.shows_quantity = shown.scale.has_value();
  picture.look.true_colours = !shown.scale && !shown.appearance.colour_array.empty();
  picture.look.shape = static_cast<render::ParticleShape>(look.shape);
  picture.look.streak = static_cast<float>(look.streak);
  picture.look.size = static_cast<float>(look.size);
  picture.look.exposure = static_cast<float>(look.exposure);
  picture.look.glow = static_cast<float>(look.glow);
  picture.look.bloom = static_cast<float>(look.bloom);
  picture.look.trails = look.trails;
  picture.continues = shown.continues;
  return picture;
}

}  // namespace substep::app
