#include "shader.hpp"

#include "render_files.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <array>
#include <set>

namespace substep::render {
namespace {

std::string source_of(std::string_view file, std::string_view body, const Constants& constants) {
  const auto read = [](std::string_view name) { return render_files::read(fmt::format("assets/shaders/{}", name)); };
  constexpr std::string_view directive = "#include ";
  std::set<std::string> included;
  std::string source(read(file));
  for (std::size_t at = 0; (at = source.find(directive, at)) != std::string::npos;) {
    const std::size_t name = at + directive.size();
    const std::size_t end = source.find('\n', name);
    const std::string other = source[name] == '"' ? source.substr(name + 1, end - name - 2) : std::string(body);
    source.replace(at, end - at, included.insert(other).second ? read(other) : "");
  }
  for (const auto& [name, value] : constants) {
    const std::string declaration = fmt::format("uniform int {};", name);
    if (const std::size_t at = source.find(declaration); at != std::string::npos) {
      source.replace(at, declaration.size(), fmt::format("const int {} = {};", name, value));
    }
  }
  return source;
}

GLenum stage_of(std::string_view file) {
  if (file.ends_with(".comp")) return GL_COMPUTE_SHADER;
  if (file.ends_with(".geom")) return GL_GEOMETRY_SHADER;
  return file.ends_with(".vert") ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
}

}  // namespace

Shader::Shader(const Gl& gl, const std::vector<std::string_view>& files, std::string_view body,
               const Constants& constants)
    : gl_(gl), program_(gl.CreateProgram()) {
  std::string log;
  std::array<GLchar, 2048> text{};
  for (const std::string_view file : files) {
    const std::string source = source_of(file, body, constants);
    const GLchar* start = source.c_str();
    const GLuint shader = gl.CreateShader(stage_of(file));
    gl.ShaderSource(shader, 1, &start, nullptr);
    gl.CompileShader(shader);
    gl.GetShaderInfoLog(shader, text.size(), nullptr, text.data());
    log += fmt::format("{}: {}\n", file, text.data());
    gl.AttachShader(program_, shader);
    gl.DeleteShader(shader);  // It lives on for as long as the program does.
  }
  if (files.size() == 1 && stage_of(files.front()) == GL_VERTEX_SHADER) {
    const GLchar* output = "captured";
    gl.TransformFeedbackVaryings(program_, 1, &output, GL_INTERLEAVED_ATTRIBS);
  }
  gl.LinkProgram(program_);
  GLint linked = GL_FALSE;
  gl.GetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  gl.GetProgramInfoLog(program_, text.size(), nullptr, text.data());
  gl.DeleteProgram(program_);
  throw Error(fmt::format("a shader did not build: {}\n{}{}", body, log, text.data()));
}

void Shader::use(Size canvas) {
  gl_.UseProgram(program_);
  canvas_ = canvas;
  set("canvas", glm::vec2(canvas.width, canvas.height));
}

void Shader::set(const View& view) {
  set("eye", view.eye);
  set("to_view", view.to_view);
  set("focal_length", view.focal_length * static_cast<float>(canvas_.height));
}

void Shader::bind(const char* sampler, GLuint texture, GLenum kind) {
  const GLint location = find(sampler);
  if (location < 0) return;
  const GLint unit = units_.try_emplace(location, static_cast<GLint>(units_.size())).first->second;
  gl_.Uniform1i(location, unit);
  gl_.ActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  gl_.BindTexture(kind, texture);
  gl_.ActiveTexture(GL_TEXTURE0);
}

GLint Shader::find(const char* name) {
  const auto known = locations_.find(name);
  return known != locations_.end() ? known->second : locations_[name] = gl_.GetUniformLocation(program_, name);
}

}  // namespace substep::render
