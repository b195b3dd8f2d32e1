#include "screen_pass.hpp"

namespace substep::render {

GLuint ScreenPass::run(const RenderTarget& target, const Uniforms& uniforms, const Constants& constants) {
  fill(target.as_destination(), uniforms, constants);
  return target.texture();
}

void ScreenPass::finish(const Destination& destination, Canvas& between, Size size, const Uniforms& uniforms,
                        const Constants& constants) {
  if (size == destination.size && (destination.target != nullptr || !method_.compute)) {
    fill(destination, uniforms, constants);
    gl_.BindFramebuffer(GL_FRAMEBUFFER, destination.framebuffer);
    return;
  }
  const RenderTarget& picture = between.at(size);
  run(picture, uniforms, constants);
  picture.copy_to(destination);
}

void ScreenPass::fill(const Destination& destination, const Uniforms& uniforms, const Constants& constants) {
  using Files = std::initializer_list<std::string_view>;
  const Files compute{"common/pass.comp"};
  const Files fragment{"common/screen.vert", "common/pass.frag"};
  const Constants built_in = method_.specialised ? constants : Constants();
  Shader& shader =
      shaders_.try_emplace(built_in, gl_, method_.compute ? compute : fragment, body_, built_in).first->second;
  const Size size = destination.size;
  shader.use(size);
  for (const auto& [name, value] : constants) shader.set(name.c_str(), value);
  uniforms(shader);
  if (method_.compute) {
    bind_for_writing(gl_, *destination.target);
    // The work-group of pass.comp is 16 by 8.
    dispatch(gl_, groups_for(static_cast<std::size_t>(size.width), 16),
             groups_for(static_cast<std::size_t>(size.height), 8));
  } else {
    gl_.BindFramebuffer(GL_FRAMEBUFFER, destination.framebuffer);
    gl_.Viewport(0, 0, size.width, size.height);
    gl_.BindVertexArray(no_vertices_.name());
    gl_.DrawArrays(GL_TRIANGLES, 0, 3);
  }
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
