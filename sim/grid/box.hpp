#pragma once

#include "scene/parameters.hpp"

namespace substep::sim {

/// The region that a scene's particles stay in, with its sides along the axes.
struct Box {
  glm::dvec3 low{};
  glm::dvec3 high{};

  [[nodiscard]] glm::dvec3 size() const { return high - low; }
  [[nodiscard]] double volume() const { return size().x * size().y * size().z; }
};

/// Adds NAME.low and NAME.high.
void add_box(std::vector<ParameterSpec>& specs, const std::string& name, const std::string& what, const Box& box);
/// Throws InputError unless every side is longer than zero.
[[nodiscard]] Box box_of(const Parameters& parameters, const std::string& name = "box");

}  // namespace substep::sim
