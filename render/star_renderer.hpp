#pragma once

#include "camera.hpp"
#include "detail.hpp"
#include "splat_painter.hpp"
#include "sprite_painter.hpp"

namespace substep::render {

struct StarLook {
  float size = 1.0F;
  float exposure = 1.0F;
};

struct StarMethod {
  /// From this many drawn particles up, compute shaders stand in for point sprites where the context has them.
  std::size_t splat_from = 50'000;
  /// Maps tones star by star and not pixel by pixel. It looks nearly the same, at a fraction of the cost in software.
  bool plain = false;
};

/// Draws a snapshot as additive sprites in high dynamic range: sharp stars, and at low resolution their soft glow.
/// The total light is the same whatever the count, so that a scene looks alike on any device.
class StarRenderer {
 public:
  struct Frame {
    GLuint snapshot = 0;
    std::size_t snapshot_bytes = 0;  ///< 0 draws the empty sky.
    StarLook look;
    Detail detail;
  };

  StarRenderer(const Gl& gl, StarMethod method);

  /// Covers the whole of `surface`, and leaves its framebuffer bound.
  void draw(const Surface& surface, const OrbitCamera& camera, const Frame& frame);

 private:
  void paint(const RenderTarget& target, const StarLayer& layer, bool splatting);
  void draw_plain(const Surface& surface, const StarLayer& stars) const;
  void tone_map(GLuint stars, GLuint framebuffer, Size size) const;

  const Gl& gl_;
  StarMethod method_;
  SpritePainter sprites_;
  std::optional<SpritePainter> plain_sprites_;
  std::optional<SplatPainter> splats_;
  Shader tone_map_;
  GlVertexArray no_vertices_;
  Size size_;
  std::optional<RenderTarget> stars_;
  std::optional<RenderTarget> glow_;
  std::optional<RenderTarget> backdrop_;  ///< The glow as it is displayed, for the plain method.
};

}  // namespace substep::render
