#pragma once

#include "light/light_layer.hpp"

namespace substep::render {

/// Point sprites with additive blending. Works everywhere.
class SpritePainter {
 public:
  SpritePainter(const Gl& gl, std::string_view body, std::string_view vertex_file = "light/sprite.vert",
                std::string_view fragment_file = "light/sprite.frag");

  /// Adds the layer to the bound framebuffer.
  void add(Size size, const LightLayer& layer);

 private:
  const Gl& gl_;
  ParticleShader shader_;
  GlVertexArray particles_;
};

}  // namespace substep::render
