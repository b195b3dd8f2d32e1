#pragma once

#include "light/light_painter.hpp"
#include "matter/ball_painter.hpp"

namespace substep::render {

/// Makes water of balls, on the screen: a smooth surface, the thickness behind it, and spray.
class WaterLayers {
 public:
  struct Effort {
    int smoothing_taps = 0;  ///< To each side.
    int specks = 0;          ///< Of spray, for a particle.
    std::size_t thickness_samples = 0;
  };

  WaterLayers(const Gl& gl, Method method);

  /// Returns the uniforms of matter/water.glsl for these layers.
  [[nodiscard]] Uniforms paint(const RenderTarget& balls, const Picture& picture, Effort effort);

 private:
  [[nodiscard]] GLuint smooth(const RenderTarget& balls, const Picture& picture, int taps);
  [[nodiscard]] GLuint paint_thickness(Size size, const Picture& picture, std::size_t samples);
  [[nodiscard]] GLuint paint_spray(Size size, GLuint surface, const Picture& picture, int specks);

  ScreenPass smoothing_;
  LightPainter thickness_painter_;
  Blur thickness_blur_;
  LightPainter spray_painter_;
  std::array<Canvas, 2> surfaces_;
  Canvas thickness_;
  Canvas spray_;
};

}  // namespace substep::render
