#pragma once

#include "star_layer.hpp"

namespace substep::render {

/// Point sprites with additive blending. Works everywhere.
class SpritePainter {
 public:
  SpritePainter(const Gl& gl, std::string_view vertex_file, std::string_view fragment_file);

  /// Replaces the contents of `target` with the layer.
  void paint(const RenderTarget& target, const StarLayer& layer) const;
  /// Adds the layer to the bound framebuffer.
  void add(Size size, StarLayer layer) const;

 private:
  const Gl& gl_;
  Shader shader_;
  GlVertexArray particles_;
};

}  // namespace substep::render
