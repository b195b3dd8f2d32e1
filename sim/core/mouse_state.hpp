#pragma once

#include <glm/vec3.hpp>

namespace substep::sim {

/// The mouse, as a user's kernel can read it. Lengths are the scene's.
struct MouseState {
  glm::dvec3 origin{};                  ///< Of its ray.
  glm::dvec3 direction{0.0, 0.0, 1.0};  ///< Of length 1.
  /// Where the ray meets the field that is drawn, or else at the depth of what the camera looks at.
  glm::dvec3 point{};
  bool left = false;
  bool right = false;
  bool middle = false;

  friend bool operator==(const MouseState&, const MouseState&) = default;
};

}  // namespace substep::sim
