#include "light/sprite_painter.hpp"

namespace substep::render {

SpritePainter::SpritePainter(const Gl& gl, std::string_view body, std::string_view vertex_file,
                             std::string_view fragment_file)
    : gl_(gl), shader_(gl, {vertex_file, fragment_file}, body), particles_(gl) {}

void SpritePainter::add(Size size, const LightLayer& layer) {
  layer.use(shader_, size);  // Even with no particles, so that it is built before they come.
  if (layer.snapshot.count == 0) return;
  gl_.Viewport(0, 0, size.width, size.height);
  gl_.BindVertexArray(particles_.name());
  gl_.BindBuffer(GL_ARRAY_BUFFER, layer.snapshot.buffer);
  gl_.EnableVertexAttribArray(0);
  gl_.VertexAttribIPointer(0, 2, GL_UNSIGNED_INT, static_cast<GLsizei>(layer.stride * snapshot::bytes_per_particle),
                           nullptr);
  gl_.Enable(GL_PROGRAM_POINT_SIZE);
  gl_.Enable(GL_BLEND);
  gl_.BlendFunc(GL_ONE, GL_ONE);
  gl_.DrawArraysInstanced(GL_POINTS, 0, static_cast<GLsizei>(layer.drawn()), layer.copies);
  gl_.Disable(GL_BLEND);
}

}  // namespace substep::render
