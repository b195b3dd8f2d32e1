#include "camera.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

// From top to bottom. A wider lens stretches spheres near the edges, and a narrower one flattens the scene.
constexpr float field_of_view = glm::radians(42.0F);
constexpr float steepest_elevation = 89.0F;  // In degrees. Straight down, "up" in the picture would be undefined.
constexpr float distance_per_notch = 0.88F;  // About five notches of the wheel halve the distance.
constexpr float arrival_gap = 1e-4F;         // Easing never quite arrives, so it ends here: well under a pixel.

// Well within the depths that common/view.glsl can encode, which are 1/512 to 512.
float allowed_distance(float distance) {
  return std::clamp(distance, 0.01F, 100.0F);
}

glm::vec3 corner_of(glm::vec3 low, glm::vec3 high, int corner) {
  return glm::mix(low, high, glm::vec3(corner % 2, corner / 2 % 2, corner / 4));
}

}  // namespace

View View::towards(glm::vec3 target, glm::vec3 eye, float focal_length) {
  const glm::vec3 ahead = glm::normalize(target - eye);
  const glm::vec3 right = glm::normalize(glm::cross(ahead, glm::vec3(0.0F, 0.0F, 1.0F)));
  return {eye, glm::transpose(glm::mat3(right, glm::cross(right, ahead), ahead)), focal_length};
}

Fit Fit::into(const FreeArea& area, glm::vec2 reach) {
  const glm::vec2 scales = area.size / glm::max(2.0F * reach, area.size);
  return {area.centre, std::min(scales.x, scales.y)};
}

void Fit::approach(const Fit& goal, float share) {
  const bool there = std::abs(goal.scale - scale) + glm::distance(goal.centre, centre) < arrival_gap;
  *this = there ? goal : Fit{glm::mix(centre, goal.centre, share), glm::mix(scale, goal.scale, share)};
}

void OrbitCamera::orbit(Degrees around, Degrees up) {
  azimuth.value = std::fmod(azimuth.value + around.value, 360.0F);
  elevation.value = std::clamp(elevation.value + up.value, -steepest_elevation, steepest_elevation);
}

void OrbitCamera::pan(glm::vec2 shift) {
  target -= distance * (view().ray(shift) - view().ray({}));
}

void OrbitCamera::zoom(float notches, glm::vec2 place) {
  const float nearer = allowed_distance(distance * std::pow(distance_per_notch, notches));
  pan(place * (nearer / distance - 1.0F));
  distance = nearer;
}

void OrbitCamera::frame(glm::vec3 low, glm::vec3 high, glm::vec2 room) {
  const View from = view();
  target = (low + high) / 2.0F;
  distance = 0.0F;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 seen = from.to_view * (corner_of(low, high, corner) - target);
    const glm::vec2 depths = glm::abs(glm::vec2(seen)) * 2.0F * from.focal_length / room;
    distance = std::max(distance, std::max(depths.x, depths.y) - seen.z);
  }
  distance = allowed_distance(distance);
}

void OrbitCamera::approach(const OrbitCamera& goal, float share) {
  const bool there = std::abs(goal.distance - distance) + glm::distance(goal.target, target) < arrival_gap * distance;
  *this = there ? goal
                : OrbitCamera{goal.azimuth, goal.elevation, glm::mix(distance, goal.distance, share),
                              glm::mix(target, goal.target, share), goal.flat};
}

View OrbitCamera::view(const Fit& fit) const {
  const float around = glm::radians(azimuth.value);
  const float up = glm::radians(elevation.value);
  const glm::vec3 back =
      flat ? glm::vec3(0.0F, 0.0F, -1.0F)
           : glm::vec3(std::cos(up) * std::cos(around), std::cos(up) * std::sin(around), std::sin(up));
  const float focal_length = 0.5F / std::tan(field_of_view / 2.0F);
  View view =
      flat ? View{{}, glm::mat3(1, 0, 0, 0, -1, 0, 0, 0, 1), focal_length} : View::towards({}, back, focal_length);
  view.eye = target + distance / fit.scale * (back - (view.ray(fit.centre) - view.ray({})));
  return view;
}

glm::vec2 OrbitCamera::reach_of(glm::vec3 low, glm::vec3 high) const {
  const View from = view();
  glm::vec2 reach{};
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 seen = from.to_view * (corner_of(low, high, corner) - from.eye);
    if (seen.z <= 0.0F) return glm::vec2(HUGE_VALF);
    reach = glm::max(reach, glm::abs(glm::vec2(seen)) * from.focal_length / seen.z);
  }
  return reach;
}

}  // namespace substep::render
