#include "renderer.hpp"

#include "buffer_texture.hpp"

namespace substep::render {

Method method_for(const Gl& gl, bool software) {
  return {.compute = gl.VERSION_4_3 != 0 && !software, .specialised = software};
}

Renderer::Renderer(const Gl& gl, Method method)
    : gl_(gl),
      method_(method),
      ramp_(gl),
      most_texels_(BufferTexture::most_texels(gl)),
      extras_(gl),
      over_field_(gl, GL_RGBA8, GL_NEAREST),
      marker_(gl) {}

void Renderer::draw(const Destination& destination, Picture picture) {
  Snapshot& snapshot = picture.snapshot;
  // Particles whose extras are beyond what a shader can read are still worth seeing without them.
  snapshot.has_extras = snapshot.has_extras && 2 * snapshot.count <= most_texels_;
  std::optional<BufferTexture> extras;
  if (snapshot.has_extras) {
    snapshot.extras_texture = extras.emplace(gl_, extras_, GL_RG32UI, snapshot.extras_buffer).name();
  } else {
    picture.look.true_colours = false;
    picture.look.shape = ParticleShape::round;
  }

  if (picture.field) {
    GLuint particles = 0;
    if (snapshot.count > 0) {
      const RenderTarget& target = over_field_.at(destination.size);
      draw_particles(target.as_destination(), picture);
      particles = target.texture();
    }
    (field_ ? *field_ : field_.emplace(gl_, method_)).draw(destination, picture, particles);
  } else {
    draw_particles(destination, picture);
  }
  if (picture.marked && *picture.marked < snapshot.count) marker_.draw(destination.size, picture, *picture.marked);
}

void Renderer::draw_particles(const Destination& destination, const Picture& picture) {
  ramp_.choose(picture.look.ramp);
  if (picture.look.style == Style::stars) {
    (stars_ ? *stars_ : stars_.emplace(gl_, method_, ramp_.texture())).draw(destination, picture);
  } else {
    (matter_ ? *matter_ : matter_.emplace(gl_, method_, ramp_.texture())).draw(destination, picture);
  }
}

}  // namespace substep::render
