#pragma once

#include "colour_ramp.hpp"
#include "render_target.hpp"

#include <string>
#include <utility>

namespace substep::render {

/// A colour ramp, as common/ramp.glsl reads it.
class RampTexture {
 public:
  explicit RampTexture(const Gl& gl) : gl_(gl), target_(gl, {snapshot::tones, 1}, GL_RGBA16F) {}

  /// `name` is as colour_ramp takes it.
  void choose(const std::string& name) {
    if (std::exchange(name_, name) == name) return;
    const ColourRamp colours = colour_ramp(name);
    gl_.BindTexture(GL_TEXTURE_2D, texture());
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, snapshot::tones, 1, GL_RGB, GL_FLOAT, colours.data());
  }
  [[nodiscard]] GLuint texture() const { return target_.texture(); }

 private:
  const Gl& gl_;
  RenderTarget target_;
  std::string name_;
};

}  // namespace substep::render
