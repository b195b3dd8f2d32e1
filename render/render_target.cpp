#include "render_target.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::render {

RenderTarget::RenderTarget(const Gl& gl, Size size, GLenum format, GLint filter)
    : gl_(gl), size_(size), format_(format), texture_(gl), framebuffer_(gl) {
  const int largest = largest_target(gl);
  if (size.width > largest || size.height > largest) {
    throw InputError(fmt::format("{}x{} is too large: this OpenGL driver draws at most {} pixels a side", size.width,
                                 size.height, largest));
  }
  check_gl(gl, "preparing to draw");
  gl.BindTexture(GL_TEXTURE_2D, texture_.name());
  gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                nullptr);
  // Within the limit on a side, some drivers refuse an image of too many bytes as an invalid value.
  if (gl.GetError() != GL_NO_ERROR) {
    throw InputError(fmt::format(
        "{}x{} is too large: this OpenGL driver has no room for an image of that size; use a smaller --size",
        size.width, size.height));
  }
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
  check_gl(gl, "allocating an image to draw into");
  if (gl.CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(fmt::format("this OpenGL driver cannot draw into a {}x{} image of format {:#x}", size.width,
                            size.height, format));
  }
}

void RenderTarget::add_depth() {
  if (depth_) return;
  gl_.BindTexture(GL_TEXTURE_2D, depth_.emplace(gl_).name());
  gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size_.width, size_.height, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 nullptr);
  gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_->name(), 0);
  check_gl(gl_, "allocating a depth buffer");
}

void RenderTarget::copy_to(const Destination& destination) const {
  const Size size = destination.size;
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, destination.framebuffer);
  gl_.BlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT,
                      size == size_ ? GL_NEAREST : GL_LINEAR);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, destination.framebuffer);
}

int largest_target(const Gl& gl) {
  GLint largest = 0;
  gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  return largest;
}

Size scaled(Size size, double factor) {
  const auto side = [&](int pixels) { return std::max(static_cast<int>(std::lround(factor * pixels)), 1); };
  return {side(size.width), side(size.height)};
}

}  // namespace substep::render
