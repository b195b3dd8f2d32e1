#pragma once

#include "picture.hpp"
#include "screen_pass.hpp"

namespace substep::render {

/// Finds the nearest ball in each pixel, and writes what assets/shaders/matter/ball.glsl describes.
class BallPainter {
 public:
  static constexpr GLenum format = GL_RGBA16;

  BallPainter(const Gl& gl, Method method);

  /// Replaces the contents of `target`, and returns its texture.
  GLuint paint(RenderTarget& target, const Picture& picture, const View& view);

 private:
  void rasterise(RenderTarget& target, GLuint snapshot, std::size_t drawn, const Uniforms& uniforms);
  void splat(const RenderTarget& target, GLuint snapshot, std::size_t drawn, const Uniforms& uniforms);

  const Gl& gl_;
  Method method_;
  Shader quads_;
  GlTexture particles_;
  GlVertexArray no_vertices_;
  std::size_t most_rasterised_ = 0;

  std::optional<Shader> splats_;
  ScreenPass resolve_;
  StorageBuffer keys_;
  StorageBuffer large_;
  std::size_t largest_buffer_ = 0;
};

/// The radii of the balls of the lowest trait and of the highest. Thinned-out balls swell to fill the same volume.
[[nodiscard]] glm::vec2 ball_radii(const Picture& picture);
/// 1 if the traits are spray, and otherwise 0.
[[nodiscard]] inline float spray_scale(const Picture& picture) {
  return picture.snapshot.trait == snapshot::Trait::spray ? 1.0F : 0.0F;
}

}  // namespace substep::render
