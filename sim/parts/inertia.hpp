#pragma once

#include "scene/obstacle.hpp"

#include <glm/vec4.hpp>

namespace substep::sim {

/// What the motion of a free body depends on. All is in its own axes.
struct Inertia {
  double mass = 0.0;
  glm::dvec3 centre{};  ///< Of mass.
  glm::dmat3 tensor{};  ///< About that.
  /// Balls that stand for its surface in contacts, about the centre of mass, with the radius in w.
  std::vector<glm::dvec4> points;
};

/// Of a solid of even density. Throws InputError if it has no volume to speak of.
[[nodiscard]] Inertia inertia_of(const Obstacle& body, double density, std::size_t most_points);

}  // namespace substep::sim
