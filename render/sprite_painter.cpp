#include "sprite_painter.hpp"

#include "snapshot/layout.hpp"

#include <algorithm>

namespace substep::render {

SpritePainter::SpritePainter(const Gl& gl, std::string_view vertex_file, std::string_view fragment_file)
    : gl_(gl), shader_(gl, {vertex_file, fragment_file}), particles_(gl) {}

void SpritePainter::paint(const RenderTarget& target, const StarLayer& layer) const {
  gl_.BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
  gl_.ClearColor(0.0F, 0.0F, 0.0F, 0.0F);
  gl_.Clear(GL_COLOR_BUFFER_BIT);
  add(target.size(), layer);
}

void SpritePainter::add(Size size, StarLayer layer) const {
  if (layer.particles == 0) return;
  constexpr std::size_t widest_stride = 2048 / snapshot::bytes_per_particle;  // What every driver accepts.
  layer.stride = std::min(layer.stride, widest_stride);
  layer.use(gl_, shader_, size);
  gl_.Viewport(0, 0, size.width, size.height);
  gl_.BindVertexArray(particles_.name());
  gl_.BindBuffer(GL_ARRAY_BUFFER, layer.snapshot);
  gl_.EnableVertexAttribArray(0);
  gl_.VertexAttribIPointer(0, 2, GL_UNSIGNED_INT, static_cast<GLsizei>(layer.stride * snapshot::bytes_per_particle),
                           nullptr);
  gl_.Enable(GL_PROGRAM_POINT_SIZE);
  gl_.Enable(GL_BLEND);
  gl_.BlendFunc(GL_ONE, GL_ONE);
  gl_.DrawArrays(GL_POINTS, 0, static_cast<GLsizei>(layer.drawn()));
  gl_.Disable(GL_BLEND);
}

}  // namespace substep::render
