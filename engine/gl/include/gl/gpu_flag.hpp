#pragma once

#include "gl/gl.hpp"

#include <functional>
#include <memory>

namespace substep {

/// Lets a thread with no OpenGL context see how far the GPU has got: the GPU writes a number to mapped memory.
///
/// OpenGL does not promise how soon such a write is seen, so it serves as a hint, and never to guard memory.
class GpuFlag {
 public:
  [[nodiscard]] static bool supported(const Gl& gl) { return gl.VERSION_4_3 != 0 && gl.ARB_buffer_storage != 0; }

  explicit GpuFlag(const Gl& gl);
  GpuFlag(const GpuFlag&) = delete;
  GpuFlag& operator=(const GpuFlag&) = delete;
  ~GpuFlag();

  /// Marks the commands issued so far. The result says whether the GPU has passed the mark. Any thread may call it,
  /// even once this is gone.
  [[nodiscard]] std::function<bool()> mark();

 private:
  struct Mapping;

  const Gl& gl_;
  GlBuffer buffer_;
  std::shared_ptr<Mapping> mapping_;
  GLuint marks_ = 0;
};

}  // namespace substep
