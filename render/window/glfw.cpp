#include "window/glfw.hpp"

#include "window/glfw_libraries.hpp"
#include "window/wayland_seat.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>

namespace substep::render {

Glfw::Glfw() {
#ifdef GLFW_PLATFORM_WAYLAND  // Where Wayland cannot be, looking for it prints a complaint of its own.
  if (glfwPlatformSupported(GLFW_PLATFORM_X11) != GLFW_FALSE && std::getenv("WAYLAND_DISPLAY") == nullptr &&
      std::getenv("XDG_RUNTIME_DIR") == nullptr) {
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  }
#endif
#ifdef SUBSTEP_WAYLAND
  const std::string_view version = glfwGetVersionString();
  const char* session = std::getenv("XDG_SESSION_TYPE");  // GLFW goes by it, where it can use either system.
  const bool x11_session =
      session != nullptr && std::string_view(session) == "x11" && std::getenv("DISPLAY") != nullptr;
  if (version.starts_with("3.4.") && !x11_session && wayland_lacks_seat()) {
    throw Error(
        "the Wayland compositor has no input devices, and GLFW 3.4 crashes without them; use GLFW 3.5, or add "
        "--offscreen to run without a window");
  }
#endif
  if (glfwInit() == GLFW_FALSE) {
    throw Error(fmt::format("there is no display to open a window on ({}); add --offscreen to run without one",
                            glfw_problem()));
  }
  pin_glfw_libraries();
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
