#pragma once

#include "picture.hpp"

#include <cstddef>
#include <optional>

namespace substep::render {

/// The particle that is seen at `place`, which is as View::ray takes it: the front ball there, or else the particle
/// that is nearest on the screen, if one is near. It reads the whole snapshot back, and blocks.
[[nodiscard]] std::optional<std::size_t> particle_at(const Gl& gl, const Picture& picture, glm::vec2 place);

}  // namespace substep::render
