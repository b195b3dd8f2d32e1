#pragma once

#include "particle_shader.hpp"

namespace substep::render {

/// Draws a ring around one particle. It reads the snapshot that was drawn, so the ring never lags behind.
class ParticleMarker {
 public:
  explicit ParticleMarker(const Gl& gl)
      : gl_(gl), shader_(gl, {"marker/ring.vert", "marker/ring.frag"}), particle_(gl) {}

  /// Over the bound framebuffer. `index` is less than the snapshot's count.
  void draw(Size size, const Picture& picture, std::size_t index);

 private:
  const Gl& gl_;
  ParticleShader shader_;
  GlVertexArray particle_;
};

}  // namespace substep::render
