#pragma once

// OpenGL's functions, as a table for each context, and owners for its objects.

#include <glad/gl.h>

#include <utility>

namespace substep {

using Gl = GladGLContext;

/// Loads the current context's functions. Throws Error unless it has OpenGL 3.3.
[[nodiscard]] Gl load_gl(GLADloadfunc loader);

/// Owns an object that is made by a glGen* function. The table must outlive it.
template <auto generate, auto destroy>
class GlObject {
 public:
  explicit GlObject(const Gl& gl) : gl_(&gl) { (gl.*generate)(1, &name_); }
  GlObject(GlObject&& other) noexcept : gl_(other.gl_), name_(std::exchange(other.name_, 0)) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(gl_, other.gl_);
    std::swap(name_, other.name_);
    return *this;
  }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;
  ~GlObject() {
    if (name_ != 0) (gl_->*destroy)(1, &name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  const Gl* gl_;
  GLuint name_ = 0;
};

using GlBuffer = GlObject<&Gl::GenBuffers, &Gl::DeleteBuffers>;
using GlTexture = GlObject<&Gl::GenTextures, &Gl::DeleteTextures>;
using GlFramebuffer = GlObject<&Gl::GenFramebuffers, &Gl::DeleteFramebuffers>;
using GlQuery = GlObject<&Gl::GenQueries, &Gl::DeleteQueries>;
using GlVertexArray = GlObject<&Gl::GenVertexArrays, &Gl::DeleteVertexArrays>;

/// Marks the commands issued so far.
class GlFence {
 public:
  explicit GlFence(const Gl& gl) : gl_(gl), sync_(gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) {}
  GlFence(const GlFence&) = delete;
  GlFence& operator=(const GlFence&) = delete;
  ~GlFence() { gl_.DeleteSync(sync_); }

  /// Whether they have finished. Never waits.
  [[nodiscard]] bool passed() const { return gl_.ClientWaitSync(sync_, 0, 0) != GL_TIMEOUT_EXPIRED; }
  void wait() const;

 private:
  const Gl& gl_;
  GLsync sync_;
};

/// Throws Error, saying what was being done, if OpenGL has recorded an error.
void check_gl(const Gl& gl, const char* doing);

}  // namespace substep
