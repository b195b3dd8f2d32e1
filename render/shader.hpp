#pragma once

#include "gl/gl.hpp"

#include <initializer_list>
#include <string_view>

namespace substep::render {

/// A program made from files of assets/shaders. A file's ending gives its stage, and it may #include others.
class Shader {
 public:
  Shader(const Gl& gl, std::initializer_list<std::string_view> files);
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  ~Shader() { gl_.DeleteProgram(program_); }

  void use() const { gl_.UseProgram(program_); }
  [[nodiscard]] GLint uniform(const char* name) const { return gl_.GetUniformLocation(program_, name); }

 private:
  const Gl& gl_;
  GLuint program_;
};

}  // namespace substep::render
