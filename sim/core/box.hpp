#pragma once

#include <glm/vec3.hpp>

namespace substep::sim {

/// The region that a scene's particles stay in, with its sides along the axes.
struct Box {
  glm::dvec3 low{};
  glm::dvec3 high{};

  [[nodiscard]] glm::dvec3 size() const { return high - low; }
  [[nodiscard]] double volume() const { return size().x * size().y * size().z; }
};

}  // namespace substep::sim
