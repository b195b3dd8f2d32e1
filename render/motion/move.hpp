#pragma once

// Particles on their way from one snapshot to another, as assets/shaders/motion/ reads them.

#include "picture.hpp"
#include "shader.hpp"

namespace substep::render {

/// A copy of a snapshot's particles, which outlives the buffer that they came in.
class SnapshotCopy {
 public:
  explicit SnapshotCopy(const Gl& gl) : gl_(&gl), buffer_(gl) {}

  /// Gives it room for such particles, with any contents.
  void resize(snapshot::Layout layout);
  void assign(GLuint source, snapshot::Layout layout);

  [[nodiscard]] GLuint buffer() const { return buffer_.name(); }
  [[nodiscard]] std::size_t count() const { return layout_.count; }

 private:
  const Gl* gl_;
  GlBuffer buffer_;
  snapshot::Layout layout_;
};

/// Three snapshots of the same particles. The first only helps to tell a jump from a fast move.
struct Move {
  GLuint before = 0;  ///< `from` again, if there is none.
  GLuint from = 0;
  GLuint to = 0;
  float time_ratio = 0.0F;  ///< From `from` to `to`, over from `before` to `from`. 0 if there is no `before`.

  /// Of the current shader, whose particles are in `scenery`.
  void set_uniforms(Shader& shader, const Scenery& scenery) const;
  /// As attributes 0 to 2 of the bound vertex array, taking one particle in `stride`.
  void bind_attributes(const Gl& gl, std::size_t stride) const;
  /// As motion/move_buffers.glsl declares them.
  void bind_storage(const Gl& gl) const;
};

}  // namespace substep::render
