#pragma once

#include "picture.hpp"

namespace substep::render {

struct Bounds {
  glm::vec3 low{-1.0F};
  glm::vec3 high{1.0F};
};

/// The box around a sample of the particles, less a dark halo and the farthest hundredth each way. Blocks.
[[nodiscard]] Bounds bounds_of(const Gl& gl, const Snapshot& snapshot);

}  // namespace substep::render
