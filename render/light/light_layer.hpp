#pragma once

#include "particle_shader.hpp"

namespace substep::render {

/// One pass of additive sprites over a snapshot's particles.
struct LightLayer {
  Snapshot snapshot;
  std::size_t stride = 1;
  int copies = 1;
  ParticleShape shape = ParticleShape::round;
  Uniforms uniforms;  ///< Those of the file that defines the sprites.

  /// The stride that draws no more than about `most` particles. It is at most 255, for the limit on a vertex array's
  /// stride, and odd, since an even one would leave stripes in particles that start on a lattice.
  [[nodiscard]] static std::size_t stride_for(const Picture& picture, std::size_t most) {
    const std::size_t least = (picture.snapshot.count + most - 1) / most;
    return std::max(picture.detail.stride, std::min<std::size_t>(least | 1U, 255));
  }
  [[nodiscard]] std::size_t drawn() const { return (snapshot.count + stride - 1) / stride; }
  /// Makes the program for this layer current, with the layer in its uniforms.
  Shader& use(ParticleShader& program, Size target) const {
    Shader& shader = program.use(target, snapshot, shape);
    shader.set("stride", static_cast<int>(stride));
    uniforms(shader);
    return shader;
  }
};

}  // namespace substep::render
