#pragma once

#include "render_target.hpp"
#include "shader.hpp"

#include <glm/mat4x4.hpp>

namespace substep::render {

/// One pass over a snapshot's particles, in the terms of assets/shaders/star.glsl.
struct StarLayer {
  GLuint snapshot = 0;
  std::size_t particles = 0;
  std::size_t stride = 1;
  glm::mat4 view_projection{1.0F};
  float light = 0.0F;       ///< Of all the particles together.
  float glow_width = 0.0F;  ///< In radii. 0 draws the stars themselves.
  float narrowest = 1.0F;   ///< In pixels, as is `widest`.
  float widest = 1.0F;
  float width_scale = 1.0F;

  [[nodiscard]] std::size_t drawn() const { return (particles + stride - 1) / stride; }
  /// Makes `shader` current, with this layer in its uniforms.
  void use(const Gl& gl, const Shader& shader, Size target) const;
};

}  // namespace substep::render
