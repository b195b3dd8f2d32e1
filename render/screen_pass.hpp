#pragma once

#include "compute.hpp"
#include "shader.hpp"

namespace substep::render {

/// Fills a target from a shader file that defines `vec4 shade(ivec2 pixel)`, which is built when it is first run.
class ScreenPass {
 public:
  ScreenPass(const Gl& gl, Method method, std::string_view body)
      : gl_(gl), method_(method), body_(body), no_vertices_(gl) {}

  /// Returns the target's texture.
  GLuint run(const RenderTarget& target, const Uniforms& uniforms, const Constants& constants = {});
  /// For the last pass of a picture of that `size`. Where it can, it writes to the destination itself. Otherwise it
  /// fills `between`, and stretches that over the destination. It leaves the destination bound.
  void finish(const Destination& destination, Canvas& between, Size size, const Uniforms& uniforms,
              const Constants& constants = {});

 private:
  void fill(const Destination& destination, const Uniforms& uniforms, const Constants& constants);

  const Gl& gl_;
  Method method_;
  std::string_view body_;
  std::map<Constants, Shader> shaders_;
  GlVertexArray no_vertices_;
};

/// Blurs a target in place.
class Blur {
 public:
  Blur(const Gl& gl, Method method, GLenum format) : pass_(gl, method, "common/blur.glsl"), between_(gl, format) {}

  /// At a `scale` of 1 it covers seven pixels. Above 1.5 it leaves gaps.
  GLuint run(const RenderTarget& target, float scale = 1.0F);

 private:
  ScreenPass pass_;
  Canvas between_;
};

}  // namespace substep::render
