#include "star_layer.hpp"

#include "camera.hpp"

namespace substep::render {

void StarLayer::use(const Gl& gl, const Shader& shader, Size target) const {
  shader.use();
  gl.UniformMatrix4fv(shader.uniform("view_projection"), 1, GL_FALSE, &view_projection[0][0]);
  gl.Uniform1i(shader.uniform("stride"), static_cast<GLint>(stride));
  gl.Uniform1f(shader.uniform("focal_length"), OrbitCamera::focal_length(target.height));
  gl.Uniform1f(shader.uniform("light"), light / static_cast<float>(drawn()));
  gl.Uniform1f(shader.uniform("glow_width"), glow_width);
  gl.Uniform2f(shader.uniform("width_range"), narrowest, widest);
  gl.Uniform1f(shader.uniform("width_scale"), width_scale);
}

}  // namespace substep::render
