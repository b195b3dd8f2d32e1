#pragma once

#include "light/light_painter.hpp"
#include "stars/bloom.hpp"
#include "stars/trails.hpp"

namespace substep::render {

/// Draws a snapshot as light, in high dynamic range: sharp stars and their soft glow, behind dust, through a lens.
/// The total light is the same whatever the count, so that a scene looks alike on any device.
class StarRenderer {
 public:
  /// `ramp` is a texture of the tones' colours.
  StarRenderer(const Gl& gl, Method method, GLuint ramp);

  void draw(const Destination& destination, const Picture& picture);

 private:
  struct Sprites {
    std::size_t stride = 1;
    float light = 0.0F;       ///< Of all the particles together.
    float glow_width = 0.0F;  ///< In radii. 0 draws the stars themselves.
    glm::vec2 widths{};       ///< The least and the most, in pixels.
  };

  [[nodiscard]] LightLayer layer_of(const Picture& picture, const Sprites& sprites) const;
  [[nodiscard]] const RenderTarget& paint_glow(Size size, const Picture& picture);
  [[nodiscard]] GLuint paint_dust(Size size, const Picture& picture);
  void tone_map(const RenderTarget& light, GLuint bloom, float bloom_share, const Destination& destination);
  void draw_plainly(const Destination& destination, const RenderTarget& glow, LightLayer stars);

  const Gl& gl_;
  GLuint ramp_;
  bool computed_;  ///< Then the passes cost less than plain stars would in the rasteriser.
  LightPainter star_painter_;
  LightPainter dust_painter_;
  std::optional<SpritePainter> plain_painter_;
  ScreenPass lone_glow_dimming_;
  Blur glow_blur_;
  Trails trails_;
  ScreenPass composite_;
  Bloom bloom_;
  ScreenPass tone_map_;
  Canvas stars_;
  Canvas raw_glow_;
  Canvas glow_;
  Canvas dust_;
  Canvas light_;
  Canvas tone_mapped_;
};

}  // namespace substep::render
