#pragma once

#include "compute.hpp"
#include "motion/move.hpp"

namespace substep::render {

/// Makes a snapshot of a moment between two others, so that every style draws it as it would any.
class Interpolator {
 public:
  Interpolator(const Gl& gl, Method method);

  /// `share` runs from 0 at `move.from` to 1 at `move.to`. Returns a buffer that is good until the next call.
  [[nodiscard]] GLuint blend(const Move& move, std::size_t count, float share, const Scenery& scenery);

 private:
  const Gl& gl_;
  std::size_t largest_buffer_ = 0;  ///< For a compute shader. 0 without them.
  std::optional<Shader> computing_;
  std::optional<Shader> capturing_;
  GlVertexArray particles_;
  RenderTarget unused_;  ///< A draw needs a framebuffer, even with no pixels to write.
  SnapshotCopy blended_;
};

}  // namespace substep::render
