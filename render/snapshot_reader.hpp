#pragma once

// A snapshot's particles, read back to the host.

#include "picture.hpp"

#include <cstddef>
#include <functional>

namespace substep::render {

struct ReadParticle {
  std::size_t index = 0;
  glm::vec3 position{};
  float radius = 0.0F;  ///< As a ball, at a look.size of 1.
};

/// Visits those of `count` particles from `first` on that are neither absent nor a dark halo. Blocks.
void read_particles(const Gl& gl, const Snapshot& snapshot, std::size_t first, std::size_t count,
                    const std::function<void(const ReadParticle&)>& visit);

}  // namespace substep::render
