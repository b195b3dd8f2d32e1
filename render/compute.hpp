#pragma once

// What the paths with compute shaders share. All of it needs OpenGL 4.3.

#include "render_target.hpp"

namespace substep::render {

/// How drawing is done. It changes the cost, and hardly the picture.
struct Method {
  /// Compute shaders do the passes over pixels, and the sprites. On some large GPUs only a few of the cores can run
  /// fragment shaders.
  bool compute = false;
  /// With `compute`, they draw the balls too when there are this many. With fewer, one ball may cover much of the
  /// screen, which suits the rasteriser.
  std::size_t splat_from = 8192;
  /// Passes are built anew for each set of constants. Software runs both sides of every branch, so this halves its
  /// cost.
  bool specialised = false;
};

/// Memory for compute shaders, which grows as needed.
class StorageBuffer {
 public:
  explicit StorageBuffer(const Gl& gl) : gl_(gl), buffer_(gl) {}

  /// Where it has to grow, it is all zeros afterwards.
  void bind(GLuint index, std::size_t bytes);

 private:
  const Gl& gl_;
  GlBuffer buffer_;
  std::size_t capacity_ = 0;
};

[[nodiscard]] std::size_t largest_storage_buffer(const Gl& gl);
/// Enough for `items`, or else as many as every driver accepts.
[[nodiscard]] GLuint groups_for(std::size_t items, std::size_t group);
/// Runs the current shader, and makes what it writes visible to whatever follows.
void dispatch(const Gl& gl, GLuint groups_x, GLuint groups_y = 1, GLuint groups_z = 1);
/// As the current shader's image 0.
void bind_for_writing(const Gl& gl, const RenderTarget& target);

}  // namespace substep::render
