#include "render_target.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>

namespace substep::render {

RenderTarget::RenderTarget(const Gl& gl, Size size, GLenum format, GLint filter)
    : size_(size), texture_(gl), framebuffer_(gl) {
  GLint largest = 0;
  gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  if (size.width > largest || size.height > largest) {
    throw InputError(fmt::format("{}x{} is too large: this OpenGL driver draws at most {} pixels a side", size.width,
                                 size.height, largest));
  }
  gl.BindTexture(GL_TEXTURE_2D, texture_.name());
  gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                nullptr);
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

}  // namespace substep::render
