#pragma once

#include "camera.hpp"
#include "detail.hpp"
#include "render_target.hpp"
#include "shader.hpp"

namespace substep::render {

struct StarLook {
  float size = 1.0F;
  float exposure = 1.0F;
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

  explicit StarRenderer(const Gl& gl);

  /// Covers the whole of `surface`, and leaves its framebuffer bound.
  void draw(const Surface& surface, const OrbitCamera& camera, const Frame& frame);

 private:
  struct Layer {
    std::size_t stride = 1;
    float light = 0.0F;
    float glow_width = 0.0F;
    float narrowest = 1.0F;
    float widest = 1.0F;
  };

  void draw_layer(const RenderTarget& target, std::size_t count, const Layer& layer) const;
  void tone_map(GLuint framebuffer, Size size) const;

  const Gl& gl_;
  Shader sprites_;
  Shader tone_map_;
  GlVertexArray particles_;
  GlVertexArray no_vertices_;
  std::optional<RenderTarget> stars_;
  std::optional<RenderTarget> glow_;
};

}  // namespace substep::render
