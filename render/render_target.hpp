#pragma once

#include "surface.hpp"

namespace substep::render {

/// A texture that can be drawn into.
class RenderTarget {
 public:
  /// Throws InputError if `size` is more than the driver allows.
  RenderTarget(const Gl& gl, Size size, GLenum format, GLint filter = GL_LINEAR);

  /// Gives it a depth buffer, unless it has one.
  void add_depth();
  /// Stretches it over the whole of another framebuffer, and leaves that bound.
  void copy_to(const Destination& destination) const;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] GLenum format() const { return format_; }
  [[nodiscard]] GLuint texture() const { return texture_.name(); }
  [[nodiscard]] GLuint framebuffer() const { return framebuffer_.name(); }
  [[nodiscard]] Destination as_destination() const { return {framebuffer(), size_, this}; }

 private:
  const Gl& gl_;
  Size size_;
  GLenum format_;
  GlTexture texture_;
  std::optional<GlTexture> depth_;
  GlFramebuffer framebuffer_;
};

/// A target that is made when it is first needed, and again whenever another size is asked for.
class Canvas {
 public:
  Canvas(const Gl& gl, GLenum format, GLint filter = GL_LINEAR) : gl_(gl), format_(format), filter_(filter) {}

  [[nodiscard]] RenderTarget& at(Size size) {
    return target_ && target_->size() == size ? *target_ : target_.emplace(gl_, size, format_, filter_);
  }

 private:
  const Gl& gl_;
  GLenum format_;
  GLint filter_;
  std::optional<RenderTarget> target_;
};

/// In pixels a side.
[[nodiscard]] int largest_target(const Gl& gl);
/// Of the same shape, and never empty.
[[nodiscard]] Size scaled(Size size, double factor);
/// No higher than `height`.
[[nodiscard]] inline Size at_most(Size size, int height) {
  return height < size.height ? scaled(size, static_cast<double>(height) / size.height) : size;
}

}  // namespace substep::render
