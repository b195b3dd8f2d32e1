#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <string>

namespace substep::render {

/// Keeps GLFW initialised. Its windows are destroyed with it.
class Glfw {
 public:
  /// Throws Error if there is no display.
  Glfw();
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw();
};

/// Why the last GLFW call failed.
[[nodiscard]] std::string glfw_problem();

}  // namespace substep::render
