#include "motion/move.hpp"

#include <utility>

namespace substep::render {

void SnapshotCopy::resize(snapshot::Layout layout) {
  gl_->BindBuffer(GL_COPY_WRITE_BUFFER, buffer_.name());
  if (std::exchange(layout_, layout) == layout) return;
  gl_->BufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(layout.bytes()), nullptr, GL_DYNAMIC_COPY);
  check_gl(*gl_, "keeping a snapshot to draw motion from (--smooth off, with no trails, keeps none)");
}

void SnapshotCopy::assign(GLuint source, snapshot::Layout layout) {
  resize(layout);
  gl_->BindBuffer(GL_COPY_READ_BUFFER, source);
  gl_->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, static_cast<GLsizeiptr>(layout.bytes()));
}

void Move::set_uniforms(Shader& shader, const Scenery& scenery) const {
  shader.set("wrap_low", scenery.low);
  shader.set("wrap_size", scenery.box == Scenery::Box::periodic ? scenery.high - scenery.low : glm::vec3(0.0F));
  shader.set("time_ratio", time_ratio);
}

void Move::bind_attributes(const Gl& gl, std::size_t stride) const {
  GLuint attribute = 0;
  for (const GLuint buffer : {before, from, to}) {
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.EnableVertexAttribArray(attribute);
    gl.VertexAttribIPointer(attribute++, 2, GL_UNSIGNED_INT,
                            static_cast<GLsizei>(stride * snapshot::bytes_per_particle), nullptr);
  }
}

void Move::bind_storage(const Gl& gl) const {
  gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, before);
  gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, from);
  gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, to);
}

}  // namespace substep::render
