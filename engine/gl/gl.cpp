#include "gl/gl.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep {

Gl load_gl(GLADloadfunc loader) {
  Gl gl{};
  if (gladLoadGLContext(&gl, loader) == 0) throw Error("no OpenGL context is current on this thread");
  if (gl.VERSION_3_3 == 0) throw Error("Substep needs OpenGL 3.3 or later; update the graphics driver");
  return gl;
}

void GlFence::wait() const {
  constexpr GLuint64 one_second = 1'000'000'000;
  while (gl_.ClientWaitSync(sync_, GL_SYNC_FLUSH_COMMANDS_BIT, one_second) == GL_TIMEOUT_EXPIRED) {
  }
}

void check_gl(const Gl& gl, const char* doing) {
  const GLenum error = gl.GetError();
  if (error == GL_OUT_OF_MEMORY) throw Error(fmt::format("OpenGL ran out of memory while {}", doing));
  if (error != GL_NO_ERROR) throw Error(fmt::format("OpenGL error {:#06x} while {}", error, doing));
}

}  // namespace substep
