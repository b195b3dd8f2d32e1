#include "shader.hpp"

#include "render_files.hpp"

#include <substep/error.hpp>

#include <fmt/core.h>

#include <array>

namespace substep::render {
namespace {

std::string source_of(std::string_view file) {
  const auto read = [](std::string_view name) { return render_files::read(fmt::format("assets/shaders/{}", name)); };
  constexpr std::string_view directive = "#include \"";
  std::string source(read(file));
  for (std::size_t at = 0; (at = source.find(directive, at)) != std::string::npos;) {
    const std::size_t name = at + directive.size();
    const std::size_t end = source.find('"', name);
    source.replace(at, end + 1 - at, read(source.substr(name, end - name)));
  }
  return source;
}

GLenum stage_of(std::string_view file) {
  if (file.ends_with(".comp")) return GL_COMPUTE_SHADER;
  return file.ends_with(".vert") ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
}

}  // namespace

Shader::Shader(const Gl& gl, std::initializer_list<std::string_view> files) : gl_(gl), program_(gl.CreateProgram()) {
  std::string log;
  std::array<GLchar, 2048> text{};
  for (const std::string_view file : files) {
    const std::string source = source_of(file);
    const GLchar* start = source.c_str();
    const GLuint shader = gl.CreateShader(stage_of(file));
    gl.ShaderSource(shader, 1, &start, nullptr);
    gl.CompileShader(shader);
    gl.GetShaderInfoLog(shader, text.size(), nullptr, text.data());
    log += fmt::format("{}: {}\n", file, text.data());
    gl.AttachShader(program_, shader);
    gl.DeleteShader(shader);  // It lives on for as long as the program does.
  }
  gl.LinkProgram(program_);
  GLint linked = GL_FALSE;
  gl.GetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  gl.GetProgramInfoLog(program_, text.size(), nullptr, text.data());
  gl.DeleteProgram(program_);
  throw Error(fmt::format("a shader did not build:\n{}{}", log, text.data()));
}

}  // namespace substep::render
