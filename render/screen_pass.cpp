#include "screen_pass.hpp"

namespace substep::render {

GLuint ScreenPass::run(const RenderTarget& target, const Uniforms& uniforms) {
  using Files = std::initializer_list<std::string_view>;
  if (!shader_ && method_.compute) shader_.emplace(gl_, Files{"common/pass.comp"}, body_);
  if (!shader_) shader_.emplace(gl_, Files{"common/screen.vert", "common/pass.frag"}, body_);
  const Size size = target.size();
  shader_->use(size);
  uniforms(*shader_);
  if (method_.compute) {
    bind_for_writing(gl_, target);
    dispatch(gl_, groups_for(static_cast<std::size_t>(size.width), 16),
             groups_for(static_cast<std::size_t>(size.height), 8));
  } else {
    gl_.BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
    gl_.Viewport(0, 0, size.width, size.height);
    gl_.BindVertexArray(no_vertices_.name());
    gl_.DrawArrays(GL_TRIANGLES, 0, 3);
  }
  return target.texture();
}

GLuint Blur::run(const RenderTarget& target, float scale) {
  const auto along = [&](const RenderTarget& to, GLuint source, glm::vec2 axis) {
    return pass_.run(to, [&](Shader& shader) {
      shader.bind("source", source);
      shader.set("axis", scale * axis);
    });
  };
  return along(target, along(between_.at(target.size()), target.texture(), {1, 0}), {0, 1});
}

}  // namespace substep::render
