#pragma once

#include "matter/matter_renderer.hpp"
#include "stars/star_renderer.hpp"

namespace substep::render {

/// Compute shaders where the context has them, unless it draws in software, which gains nothing by them.
[[nodiscard]] Method method_for(const Gl& gl, bool software);

/// Draws pictures in any style.
class Renderer {
 public:
  Renderer(const Gl& gl, Method method);

  /// Covers the whole of a framebuffer of that size, and leaves it bound.
  void draw(GLuint framebuffer, Size size, const Picture& picture);

 private:
  const Gl& gl_;
  Method method_;
  RenderTarget ramp_;
  std::string ramp_name_;
  std::optional<StarRenderer> stars_;
  std::optional<MatterRenderer> matter_;
};

}  // namespace substep::render
