#pragma once

#include "gl/gl.hpp"

#include <string_view>

namespace substep::render {

/// A program made from two files of assets/shaders.
class Shader {
 public:
  Shader(const Gl& gl, std::string_view vertex_file, std::string_view fragment_file);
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
