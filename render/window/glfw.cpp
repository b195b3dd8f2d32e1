#include "window/glfw.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cstdlib>

namespace substep::render {

Glfw::Glfw() {
#ifdef GLFW_PLATFORM_WAYLAND  // Where Wayland cannot be, looking for it prints a complaint of its own.
  if (glfwPlatformSupported(GLFW_PLATFORM_X11) != GLFW_FALSE && std::getenv("WAYLAND_DISPLAY") == nullptr &&
      std::getenv("XDG_RUNTIME_DIR") == nullptr) {
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  }
#endif
  if (glfwInit() == GLFW_FALSE) {
    throw Error(fmt::format("there is no display to open a window on ({}); add --offscreen to run without one",
                            glfw_problem()));
  }
}

Glfw::~Glfw() {
  glfwTerminate();
}

std::string glfw_problem() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

}  // namespace substep::render
