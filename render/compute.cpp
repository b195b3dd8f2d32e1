#include "compute.hpp"

#include <algorithm>

namespace substep::render {

void StorageBuffer::bind(GLuint index, std::size_t bytes) {
  gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer_.name());
  if (bytes <= capacity_) return;
  gl_.BufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
  gl_.ClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  check_gl(gl_, "allocating memory to draw with");
  capacity_ = bytes;
}

std::size_t largest_storage_buffer(const Gl& gl) {
  GLint64 bytes = 0;
  gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
  return static_cast<std::size_t>(bytes);
}

GLuint groups_for(std::size_t items, std::size_t group) {
  return static_cast<GLuint>(std::clamp<std::size_t>((items + group - 1) / group, 1, 65'535));
}

void dispatch(const Gl& gl, GLuint groups_x, GLuint groups_y, GLuint groups_z) {
  gl.DispatchCompute(groups_x, groups_y, groups_z);
  gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                   GL_FRAMEBUFFER_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
}

void bind_for_writing(const Gl& gl, const RenderTarget& target) {
  gl.BindImageTexture(0, target.texture(), 0, GL_FALSE, 0, GL_WRITE_ONLY, target.format());
}

}  // namespace substep::render
