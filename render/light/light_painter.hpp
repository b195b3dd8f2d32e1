#pragma once

#include "light/splat_painter.hpp"
#include "light/sprite_painter.hpp"

namespace substep::render {

/// Adds up the sprites that a shader file defines, with compute shaders where it can.
class LightPainter {
 public:
  LightPainter(const Gl& gl, Method method, std::string_view body) : gl_(gl), body_(body) {
    if (method.compute) splats_.emplace(gl, body);
  }

  /// Replaces the contents of `target`, which holds floats, with the layer. Returns its texture.
  GLuint paint(const RenderTarget& target, const LightLayer& layer) {
    if (splats_ && splats_->can_paint(target.size(), layer)) {
      splats_->paint(target, layer);
    } else {
      gl_.BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
      gl_.ClearColor(0.0F, 0.0F, 0.0F, 0.0F);
      gl_.Clear(GL_COLOR_BUFFER_BIT);
      (sprites_ ? *sprites_ : sprites_.emplace(gl_, body_)).add(target.size(), layer);
    }
    return target.texture();
  }

 private:
  const Gl& gl_;
  std::string_view body_;
  std::optional<SpritePainter> sprites_;  ///< Built when first needed, which with compute shaders is seldom.
  std::optional<SplatPainter> splats_;
};

}  // namespace substep::render
