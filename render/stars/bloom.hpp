#pragma once

#include "screen_pass.hpp"

#include <deque>

namespace substep::render {

/// Spreads light as a lens does, most of it near and a little of it far, down a pyramid and up again. The total stays.
class Bloom {
 public:
  Bloom(const Gl& gl, Method method) : gl_(gl), pass_(gl, method, "stars/bloom.glsl") {}

  /// Returns a texture of half the size.
  GLuint spread(const RenderTarget& light);

 private:
  const Gl& gl_;
  ScreenPass pass_;
  std::deque<Canvas> down_;
  std::deque<Canvas> up_;
};

}  // namespace substep::render
