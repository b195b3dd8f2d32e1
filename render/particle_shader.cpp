#include "particle_shader.hpp"

namespace substep::render {

Shader& ParticleShader::use(Size canvas, const Snapshot& snapshot, ParticleShape shape) {
  const Constants constants{{"has_extras", snapshot.has_extras ? 1 : 0}, {"particle_shape", static_cast<int>(shape)}};
  Shader& shader = shaders_.try_emplace(constants, gl_, files_, body_, constants).first->second;
  shader.use(canvas);
  shader.bind("extras", snapshot.extras_texture, GL_TEXTURE_BUFFER);
  shader.set("first_extras", static_cast<int>(snapshot.count));
  return shader;
}

}  // namespace substep::render
