#pragma once

#include "matter/ball_painter.hpp"

namespace substep::render {

/// The uniforms of matter/stage.glsl that stay for a whole scene.
[[nodiscard]] Constants constants_of(const Stage& stage);
/// Sets them all.
void set_stage(Shader& shader, const Stage& stage);

/// The key light and its shadows.
class Studio {
 public:
  Studio(const Gl& gl, Method method);

  /// Casts the shadows, in a map `side` pixels square. Returns the uniforms of matter/studio.glsl, which refer to
  /// `picture`.
  [[nodiscard]] Uniforms light(const Picture& picture, BallPainter& painter, int side);

 private:
  ScreenPass mapping_;
  Blur blur_;
  Canvas balls_;
  Canvas map_;
};

}  // namespace substep::render
