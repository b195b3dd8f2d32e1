#include "surface.hpp"

#include <substep/error.hpp>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <span>

namespace substep::render {
namespace {

std::string glfw_problem() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

class Glfw {
 public:
  Glfw() {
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
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw() {
    glfwTerminate();
  }  // Destroys the window too.
};

class Window final : public Surface {
 public:
  Window(const std::string& title, std::optional<Size> wanted) {
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, wanted ? GLFW_FALSE : GLFW_TRUE);
    const Size size = wanted.value_or(default_size);
    for (const auto& [major, minor] : gl_versions) {
      glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
      glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
      window_ = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
      if (window_ != nullptr) break;
    }
    if (window_ == nullptr) throw Error(fmt::format("cannot open a window with OpenGL 3.3 ({})", glfw_problem()));
    glfwMakeContextCurrent(window_);
    gl_ = load_gl(glfwGetProcAddress);
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int /*scancode*/, int action, int modifiers) {
      const bool chord = (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0;  // Such as Alt+Tab.
      if (action == GLFW_PRESS && !chord)
        static_cast<Window*>(glfwGetWindowUserPointer(window))->keys_.push_back(Key{code});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
      if (count > 0) static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_ = paths[0];
    });
    // Each of these asks the window system, so they are looked up when they change and not in every frame.
    glfwSetWindowPosCallback(window_, [](GLFWwindow* window, int /*x*/, int /*y*/) { look_around(window); });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int /*w*/, int /*h*/) { look_around(window); });
    glfwSetWindowIconifyCallback(window_, [](GLFWwindow* window, int /*iconified*/) { look_around(window); });
    glfwSetWindowContentScaleCallback(window_,
                                      [](GLFWwindow* window, float /*x*/, float /*y*/) { look_around(window); });
    look_around(window_);
  }

  [[nodiscard]] GLADloadfunc loader() const override { return glfwGetProcAddress; }
  [[nodiscard]] const Gl& gl() const override { return gl_; }
  [[nodiscard]] GLuint framebuffer() const override { return 0; }
  [[nodiscard]] Size size() const override { return size_; }
  [[nodiscard]] float density() const override { return density_; }
  [[nodiscard]] GLFWwindow* window() const override { return window_; }
  [[nodiscard]] std::optional<Hertz> refresh_rate() const override { return refresh_rate_; }
  [[nodiscard]] bool closing() const override { return glfwWindowShouldClose(window_) != GLFW_FALSE; }

  void set_swap_interval(int refreshes) override {
    if (std::exchange(swap_interval_, refreshes) != refreshes) glfwSwapInterval(refreshes);
  }

  void swap() override { glfwSwapBuffers(window_); }

  void toggle_full_screen() override {
    auto& [x, y, width, height] = windowed_;
    if (glfwGetWindowMonitor(window_) != nullptr) {
      glfwSetWindowMonitor(window_, nullptr, x, y, width, height, GLFW_DONT_CARE);
    } else if (GLFWmonitor* monitor = find_monitor()) {
      glfwGetWindowPos(window_, &x, &y);
      glfwGetWindowSize(window_, &width, &height);
      const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
      glfwSetWindowMonitor(window_, monitor, 0, 0, mode.width, mode.height, mode.refreshRate);
    }
    swap_interval_ = -1;  // Some drivers forget it.
  }

  std::vector<Key> poll(Seconds patience) override {
    if (patience > Seconds{}) {
      glfwWaitEventsTimeout(patience.count());
    } else {
      glfwPollEvents();
    }
    return std::exchange(keys_, {});
  }

  std::optional<std::string> take_dropped() override { return std::exchange(dropped_, std::nullopt); }

 private:
  static void look_around(GLFWwindow* window) {
    Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
    glfwGetFramebufferSize(window, &self.size_.width, &self.size_.height);
    if (glfwGetWindowAttrib(window, GLFW_ICONIFIED) != GLFW_FALSE) self.size_ = {};
    glfwGetWindowContentScale(window, &self.density_, nullptr);
    GLFWmonitor* monitor = self.find_monitor();
    const int rate = monitor != nullptr ? glfwGetVideoMode(monitor)->refreshRate : 0;  // Virtual displays have none.
    self.refresh_rate_ = rate > 0 ? std::optional(Hertz{static_cast<double>(rate)}) : std::nullopt;
  }

  // The one under the middle of the window, or else the first that has a mode.
  [[nodiscard]] GLFWmonitor* find_monitor() const {
    int x = 0;
    int y = 0;
    glfwGetWindowPos(window_, &x, &y);
    x += size_.width / 2;
    y += size_.height / 2;
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    GLFWmonitor* found = nullptr;
    for (GLFWmonitor* monitor : std::span(monitors, static_cast<std::size_t>(count))) {
      const GLFWvidmode* mode = glfwGetVideoMode(monitor);
      if (mode == nullptr) continue;
      int left = 0;
      int top = 0;
      glfwGetMonitorPos(monitor, &left, &top);
      const bool inside = x >= left && x < left + mode->width && y >= top && y < top + mode->height;
      if (inside || found == nullptr) found = monitor;
    }
    return found;
  }

  Glfw glfw_;
  GLFWwindow* window_ = nullptr;
  Gl gl_{};
  Size size_;
  float density_ = 1.0F;
  std::optional<Hertz> refresh_rate_;
  int swap_interval_ = -1;
  std::array<int, 4> windowed_{};  ///< The place and the size to go back to from full screen.
  std::vector<Key> keys_;
  std::optional<std::string> dropped_;
};

}  // namespace

std::unique_ptr<Surface> open_window(const std::string& title, std::optional<Size> size) {
  return std::make_unique<Window>(title, size);
}

}  // namespace substep::render
