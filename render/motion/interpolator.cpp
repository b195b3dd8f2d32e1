#include "motion/interpolator.hpp"

namespace substep::render {

Interpolator::Interpolator(const Gl& gl, Method method)
    : gl_(gl), particles_(gl), unused_(gl, {1, 1}, GL_RGBA8), blended_(gl) {
  if (!method.compute) return;
  computing_.emplace(gl, std::initializer_list<std::string_view>{"motion/blend.comp"});
  largest_buffer_ = largest_storage_buffer(gl);
}

GLuint Interpolator::blend(const Move& move, std::size_t count, float share, const Scenery& scenery) {
  blended_.resize({.count = count});
  const bool computed = count * snapshot::bytes_per_particle <= largest_buffer_;
  if (!computed && !capturing_) capturing_.emplace(gl_, std::initializer_list<std::string_view>{"motion/blend.vert"});
  Shader& shader = computed ? *computing_ : *capturing_;
  shader.use({});
  shader.set("share", share);
  move.set_uniforms(shader, scenery);

  if (computed) {
    shader.set("count", static_cast<int>(count));
    move.bind_storage(gl_);
    gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, blended_.buffer());
    dispatch(gl_, groups_for(count, 128));
    return blended_.buffer();
  }
  gl_.BindFramebuffer(GL_FRAMEBUFFER, unused_.framebuffer());
  gl_.BindVertexArray(particles_.name());
  move.bind_attributes(gl_, 1);
  gl_.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, blended_.buffer());
  gl_.Enable(GL_RASTERIZER_DISCARD);
  gl_.BeginTransformFeedback(GL_POINTS);
  gl_.DrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
  gl_.EndTransformFeedback();
  gl_.Disable(GL_RASTERIZER_DISCARD);
  gl_.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
  return blended_.buffer();
}

}  // namespace substep::render
