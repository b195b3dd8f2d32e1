#pragma once

#include "particle_shader.hpp"
#include "screen_pass.hpp"

namespace substep::render {

/// Finds the nearest ball in each pixel, and writes what assets/shaders/matter/ball.glsl describes.
class BallPainter {
 public:
  static constexpr GLenum format = GL_RGBA16;

  BallPainter(const Gl& gl, Method method);

  /// Replaces the contents of `target`, and returns its texture.
  GLuint paint(RenderTarget& target, const Picture& picture, const View& view) {
    return paint(target, picture, view, Output::surfaces);
  }
  /// The true colours of the balls that paint() has just found, in a target of the same size and from the same view.
  GLuint paint_colours(RenderTarget& target, const Picture& picture, const View& view) {
    return paint(target, picture, view, Output::colours);
  }

 private:
  enum class Output { surfaces, colours };

  GLuint paint(RenderTarget& target, const Picture& picture, const View& view, Output output);
  void rasterise(Shader& shader, RenderTarget& target, GLuint snapshot, std::size_t drawn);
  void splat(Shader& shader, const RenderTarget& target, GLuint snapshot, std::size_t drawn, Output output);

  const Gl& gl_;
  Method method_;
  ParticleShader quads_;
  GlTexture particles_;
  GlVertexArray no_vertices_;
  std::size_t most_rasterised_;

  ParticleShader splats_;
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
