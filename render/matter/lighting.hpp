#pragma once

#include "matter/ball_painter.hpp"

namespace substep::render {

/// The uniforms of matter/scenery.glsl that stay for a whole scene.
[[nodiscard]] Constants constants_of(const Scenery& scenery);
/// Sets them all. The scenery must have been through MeshFields.
void set_scenery(Shader& shader, const Scenery& scenery);

/// The key light, which is the one lamp that casts shadows, and its shadow map.
class Lighting {
 public:
  Lighting(const Gl& gl, Method method);

  /// Casts the shadows, in a map `side` pixels square. Returns the uniforms of matter/lighting.glsl, which refer to
  /// `picture`.
  [[nodiscard]] Uniforms cast_shadows(const Picture& picture, BallPainter& painter, int side);

 private:
  ScreenPass mapping_;
  Blur blur_;
  Canvas balls_;
  Canvas map_;
};

}  // namespace substep::render
