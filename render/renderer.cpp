#include "renderer.hpp"

#include "colour_ramp.hpp"

namespace substep::render {

Method method_for(const Gl& gl, bool software) {
  return {.compute = gl.VERSION_4_3 != 0 && !software, .specialised = software};
}

Renderer::Renderer(const Gl& gl, Method method)
    : gl_(gl), method_(method), ramp_(gl, {snapshot::tones, 1}, GL_RGBA16F) {}

void Renderer::draw(GLuint framebuffer, Size size, const Picture& picture) {
  if (std::exchange(ramp_name_, picture.look.ramp) != picture.look.ramp) {
    const ColourRamp colours = colour_ramp(picture.look.ramp);
    gl_.BindTexture(GL_TEXTURE_2D, ramp_.texture());
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, snapshot::tones, 1, GL_RGB, GL_FLOAT, colours.data());
  }
  if (picture.look.style == Style::stars) {
    (stars_ ? *stars_ : stars_.emplace(gl_, method_, ramp_.texture())).draw(framebuffer, size, picture);
  } else {
    (matter_ ? *matter_ : matter_.emplace(gl_, method_, ramp_.texture())).draw(framebuffer, size, picture);
  }
}

}  // namespace substep::render
