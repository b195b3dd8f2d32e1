#pragma once

#include "light/light_layer.hpp"
#include "motion/move.hpp"
#include "screen_pass.hpp"

namespace substep::render {

/// What stars leave behind them: the brightest that each pixel has been, fading. Each star is swept along its move
/// since the last frame, so a fast one leaves a line and not dots.
class Trails {
 public:
  Trails(const Gl& gl, Method method);

  /// Adds a frame, whose `layer` of stars has been painted into `stars`. Returns a texture of the trails.
  [[nodiscard]] GLuint add(const RenderTarget& stars, const LightLayer& layer, const Picture& picture);
  void clear() { last_.reset(); }

 private:
  /// Empty where the particles did not come from the last frame's.
  [[nodiscard]] std::optional<Move> move_to(const Picture& picture) const;
  void paint_streaks(const RenderTarget& target, const LightLayer& layer, const Move& move);

  struct Frame {
    std::size_t side = 0;  ///< Of the canvases and the snapshots, which take turns.
    Size size;
    View view;
    bool moved = false;  ///< Its particles followed on from those of the frame before it.
  };

  const Gl& gl_;
  std::size_t largest_buffer_ = 0;  ///< For a compute shader. 0 without them.
  ParticleShader computing_;
  ParticleShader rasterising_;
  GlVertexArray particles_;
  StorageBuffer sums_;
  ScreenPass resolve_;
  ScreenPass fade_;
  Canvas streaks_;
  std::array<Canvas, 2> canvases_;
  std::array<SnapshotCopy, 2> snapshots_;
  std::optional<Frame> last_;
};

}  // namespace substep::render
