#pragma once

#include "picture.hpp"
#include "shader.hpp"

#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace substep::render {

/// A program that includes common/extras.glsl. It is built anew for snapshots with extras and for each shape, so that
/// plain round particles pay for neither.
class ParticleShader {
 public:
  /// `files` and `body` are as Shader takes them, and must outlive it.
  ParticleShader(const Gl& gl, std::vector<std::string_view> files, std::string_view body = {})
      : gl_(gl), files_(std::move(files)), body_(body) {}

  /// Makes the program for these particles current, for a target of that size, and gives it their extras.
  Shader& use(Size canvas, const Snapshot& snapshot, ParticleShape shape);

 private:
  const Gl& gl_;
  std::vector<std::string_view> files_;
  std::string_view body_;
  std::map<Constants, Shader> shaders_;
};

}  // namespace substep::render
