#pragma once

#include "camera.hpp"
#include "surface.hpp"

#include <functional>
#include <map>
#include <string_view>
#include <vector>

namespace substep::render {

/// Values for uniform integers that are built into a shader.
using Constants = std::vector<std::pair<std::string, int>>;

/// A program made from files of assets/shaders. A file's ending gives its stage. It may #include others, each of which
/// comes in once, and `#include BODY` stands for the file `body`. A vertex shader alone has its output `captured` sent
/// to a buffer, by transform feedback.
class Shader {
 public:
  Shader(const Gl& gl, const std::vector<std::string_view>& files, std::string_view body = {},
         const Constants& constants = {});
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  ~Shader() { gl_.DeleteProgram(program_); }

  /// Makes it current, for a target of that size.
  void use(Size canvas);

  // These need it current. A uniform that it does not have is passed over.
  void set(const char* name, bool value) { gl_.Uniform1i(find(name), value ? 1 : 0); }
  void set(const char* name, int value) { gl_.Uniform1i(find(name), value); }
  void set(const char* name, float value) { gl_.Uniform1f(find(name), value); }
  void set(const char* name, glm::vec2 value) { gl_.Uniform2f(find(name), value.x, value.y); }
  void set(const char* name, glm::vec3 value) { gl_.Uniform3f(find(name), value.x, value.y, value.z); }
  void set(const char* name, glm::vec4 value) { gl_.Uniform4fv(find(name), 1, &value[0]); }
  void set(const char* name, const glm::mat3& value) { gl_.UniformMatrix3fv(find(name), 1, GL_FALSE, &value[0][0]); }
  void set(const char* name, const glm::mat4& value) { gl_.UniformMatrix4fv(find(name), 1, GL_FALSE, &value[0][0]); }
  void set(const char* name, const std::vector<glm::mat4>& values) {
    if (!values.empty())
      gl_.UniformMatrix4fv(find(name), static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0][0]);
  }
  /// Those of common/view.glsl.
  void set(const View& view);
  void bind(const char* sampler, GLuint texture, GLenum kind = GL_TEXTURE_2D);

 private:
  [[nodiscard]] GLint find(const char* name);

  const Gl& gl_;
  GLuint program_;
  Size canvas_;
  std::map<std::string, GLint, std::less<>> locations_;
  std::map<GLint, GLint> units_;  ///< Of samplers, by their locations.
};

/// Sets the uniforms of the current shader.
using Uniforms = std::function<void(Shader&)>;

}  // namespace substep::render
