#pragma once

#include "surface.hpp"

namespace substep::render {

/// A texture that can be drawn into.
class RenderTarget {
 public:
  /// Throws InputError if `size` is more than the driver allows.
  RenderTarget(const Gl& gl, Size size, GLenum format, GLint filter);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] GLuint texture() const { return texture_.name(); }
  [[nodiscard]] GLuint framebuffer() const { return framebuffer_.name(); }

 private:
  Size size_;
  GlTexture texture_;
  GlFramebuffer framebuffer_;
};

}  // namespace substep::render
