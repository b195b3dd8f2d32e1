#pragma once

#include "light/light_layer.hpp"
#include "screen_pass.hpp"

namespace substep::render {

/// The size of what light/splat_sums.glsl declares.
[[nodiscard]] inline std::size_t bytes_of_sums(Size size) {
  return 3 * sizeof(GLuint) * size.pixels();
}

/// Compute shaders with atomic sums, which outrun the rasteriser on very many small sprites. Needs OpenGL 4.3.
class SplatPainter {
 public:
  SplatPainter(const Gl& gl, std::string_view body);

  /// Whether the driver's storage buffers are large enough.
  [[nodiscard]] bool can_paint(Size size, const LightLayer& layer) const;
  /// Replaces the contents of `target` with the layer.
  void paint(const RenderTarget& target, const LightLayer& layer);

 private:
  const Gl& gl_;
  ParticleShader splat_;
  ScreenPass resolve_;
  StorageBuffer sums_;
  std::size_t largest_buffer_;
};

}  // namespace substep::render
