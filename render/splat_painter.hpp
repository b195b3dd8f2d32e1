#pragma once

#include "star_layer.hpp"

namespace substep::render {

/// Compute shaders with atomic sums, which outrun the rasteriser on very many small stars. Needs OpenGL 4.3.
class SplatPainter {
 public:
  explicit SplatPainter(const Gl& gl);

  /// Whether the driver's storage buffers are large enough.
  [[nodiscard]] bool can_paint(Size size, const StarLayer& layer) const;
  /// Replaces the contents of `target`, whose format is GL_RGBA16F, with the layer.
  void paint(const RenderTarget& target, const StarLayer& layer);

 private:
  void bind_sums(std::size_t bytes);

  const Gl& gl_;
  Shader splat_;
  Shader resolve_;
  GlBuffer sums_;
  std::size_t capacity_ = 0;
  GLint64 largest_buffer_ = 0;
};

}  // namespace substep::render
