// Takes the place of offscreen_linux.cpp on Windows and macOS, which have no EGL. There a context needs a window.

#include "offscreen.hpp"
#include "window/window.hpp"

namespace substep::render {
namespace {

class HiddenWindow {
 public:
  [[nodiscard]] GLADloadfunc loader() const { return window_.loader(); }

 private:
  static std::unique_ptr<Glfw> hiding_glfw() {
    auto glfw = std::make_unique<Glfw>();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    return glfw;
  }

  Window window_{hiding_glfw(), "Substep", {64, 64}, false};
};

}  // namespace

std::unique_ptr<Surface> open_offscreen(Size size) {
  return std::make_unique<Offscreen<HiddenWindow>>(size);
}

}  // namespace substep::render
