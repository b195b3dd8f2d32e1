#include "particle_marker.hpp"

#include "matter/ball_painter.hpp"

namespace substep::render {

void ParticleMarker::draw(Size size, const Picture& picture, std::size_t index) {
  Shader& shader = shader_.use(size, picture.snapshot, picture.look.shape);
  shader.set(picture.view);
  const bool points = picture.look.style == Style::stars && picture.look.shape != ParticleShape::darts;
  shader.set("radii", points ? glm::vec2() : ball_radii(picture));
  gl_.Viewport(0, 0, size.width, size.height);
  gl_.BindVertexArray(particle_.name());
  gl_.BindBuffer(GL_ARRAY_BUFFER, picture.snapshot.buffer);
  gl_.EnableVertexAttribArray(0);
  gl_.VertexAttribIPointer(0, 2, GL_UNSIGNED_INT, 0, nullptr);
  gl_.Enable(GL_PROGRAM_POINT_SIZE);
  gl_.Enable(GL_BLEND);
  gl_.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  gl_.DrawArrays(GL_POINTS, static_cast<GLint>(index), 1);
  gl_.Disable(GL_BLEND);
}

}  // namespace substep::render
