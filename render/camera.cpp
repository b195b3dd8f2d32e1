#include "camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

constexpr float field_of_view = glm::radians(42.0F);

}  // namespace

OrbitCamera::OrbitCamera(Degrees azimuth, Degrees elevation, float distance)
    : azimuth_(azimuth), elevation_(elevation), distance_(distance) {}

void OrbitCamera::orbit(Degrees around, Degrees up) {
  azimuth_.value = std::fmod(azimuth_.value + around.value, 360.0F);
  elevation_.value = std::clamp(elevation_.value + up.value, -89.0F, 89.0F);
}

void OrbitCamera::zoom(float notches) {
  distance_ = std::clamp(distance_ * std::pow(0.88F, notches), 0.01F, 100.0F);
}

glm::mat4 OrbitCamera::view_projection(float aspect) const {
  const float around = glm::radians(azimuth_.value);
  const float up = glm::radians(elevation_.value);
  const glm::vec3 eye =
      distance_ * glm::vec3(std::cos(up) * std::cos(around), std::cos(up) * std::sin(around), std::sin(up));
  return glm::infinitePerspective(field_of_view, aspect, 0.01F * distance_) *
         glm::lookAt(eye, glm::vec3(0.0F), glm::vec3(0.0F, 0.0F, 1.0F));
}

float OrbitCamera::focal_length(int height) {
  return static_cast<float>(height) / (2.0F * std::tan(field_of_view / 2.0F));
}

}  // namespace substep::render
