#pragma once

#include "gl/gl.hpp"

#include <cstddef>

namespace substep::render {

/// Lets shaders read a buffer in place for as long as it lives. That should be within a frame, since the hand-off may
/// free a snapshot's buffer before the next.
class BufferTexture {
 public:
  BufferTexture(const Gl& gl, const GlTexture& texture, GLenum format, GLuint buffer)
      : gl_(gl), texture_(texture.name()), format_(format) {
    attach(buffer);
  }
  BufferTexture(const BufferTexture&) = delete;
  BufferTexture& operator=(const BufferTexture&) = delete;
  ~BufferTexture() { attach(0); }

  [[nodiscard]] GLuint name() const { return texture_; }
  /// How many of a buffer's first values the driver lets a shader read.
  [[nodiscard]] static std::size_t most_texels(const Gl& gl) {
    GLint texels = 0;
    gl.GetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    return static_cast<std::size_t>(texels);
  }

 private:
  void attach(GLuint buffer) const {
    gl_.BindTexture(GL_TEXTURE_BUFFER, texture_);
    gl_.TexBuffer(GL_TEXTURE_BUFFER, format_, buffer);
  }

  const Gl& gl_;
  GLuint texture_;
  GLenum format_;
};

}  // namespace substep::render
