#include "shader.hpp"

#include "render_files.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>

#include <array>

namespace substep::render {

Shader::Shader(const Gl& gl, std::string_view vertex_file, std::string_view fragment_file)
    : gl_(gl), program_(gl.CreateProgram()) {
  std::string log;
  std::array<GLchar, 2048> text{};
  for (const auto& [stage, file] : {std::pair{GL_VERTEX_SHADER, vertex_file}, {GL_FRAGMENT_SHADER, fragment_file}}) {
    const std::string_view source = render_files::read(fmt::format("assets/shaders/{}", file));
    const GLchar* start = source.data();
    const auto length = static_cast<GLint>(source.size());
    const GLuint shader = gl.CreateShader(static_cast<GLenum>(stage));
    gl.ShaderSource(shader, 1, &start, &length);
    gl.CompileShader(shader);
    gl.GetShaderInfoLog(shader, text.size(), nullptr, text.data());
    log += text.data();
    gl.AttachShader(program_, shader);
    gl.DeleteShader(shader);  // It lives on for as long as the program does.
  }
  gl.LinkProgram(program_);
  GLint linked = GL_FALSE;
  gl.GetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  gl.GetProgramInfoLog(program_, text.size(), nullptr, text.data());
  gl.DeleteProgram(program_);
  throw Error(fmt::format("the shaders {} and {} did not build:\n{}{}", vertex_file, fragment_file, log, text.data()));
}

}  // namespace substep::render
