#include "window/window.hpp"

#include "window/monitors.hpp"
#include "window/wayland_window.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace substep::render {
namespace {

// GLFW has no event for a monitor's change of mode, and Dear ImGui takes over its one callback for hot-plugging. So the
// monitors are asked this often: a few round trips to the server, and sooner than a screen relights after a change.
constexpr Seconds monitor_check_interval{1.0};

GLFWwindow* create_glfw_window(const std::string& title, Size size, bool scale_to_monitor) {
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, scale_to_monitor ? GLFW_TRUE : GLFW_FALSE);
  for (const auto& [major, minor] : gl_versions) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor);
    if (GLFWwindow* window = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr)) return window;
  }
  throw Error(
      fmt::format("cannot open a window with OpenGL 3.3 ({}); install or update your GPU's driver", glfw_problem()));
}

// On a Retina screen a window's size is in points, and it has more pixels than that.
void resize_to_pixels(GLFWwindow* window, Size pixels) {
  Size has;
  glfwGetFramebufferSize(window, &has.width, &has.height);
  int points = 0;
  glfwGetWindowSize(window, &points, nullptr);
  if (has.width <= points) return;
  glfwSetWindowSize(window, std::max(pixels.width * points / has.width, 1),
                    std::max(pixels.height * points / has.width, 1));
}

}  // namespace

Window::Window(std::unique_ptr<Glfw> glfw, const std::string& title, Size size, bool scale_to_monitor)
    : glfw_(std::move(glfw)), window_(create_glfw_window(title, size, scale_to_monitor)) {
  glfwMakeContextCurrent(window_);
  gl_ = load_gl(glfwGetProcAddress);
  set_callbacks();
}

void Window::set_callbacks() {
  glfwSetWindowUserPointer(window_, this);
  static constexpr auto active = [](GLFWwindow* window) -> Window& {
    Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
    self.activity_ = true;
    return self;
  };
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int scancode, int action, int modifiers) {
    active(window).keyboard_.on_key(code, scancode, action, modifiers);
  });
  glfwSetCharCallback(window_,
                      [](GLFWwindow* window, unsigned character) { active(window).keyboard_.on_character(character); });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) active(window).dropped_ = paths[0];
  });

  const auto on_change = [](GLFWwindow* window, auto... /*details*/) { active(window).properties_stale_ = true; };
  glfwSetWindowPosCallback(window_, on_change);
  glfwSetFramebufferSizeCallback(window_, on_change);
  glfwSetWindowIconifyCallback(window_, on_change);
  glfwSetWindowContentScaleCallback(window_, on_change);

  const auto on_other = [](GLFWwindow* window, auto... /*details*/) { active(window); };
  glfwSetCursorPosCallback(window_, on_other);
  glfwSetCursorEnterCallback(window_, on_other);
  glfwSetMouseButtonCallback(window_, on_other);
  glfwSetScrollCallback(window_, on_other);
  glfwSetWindowFocusCallback(window_, on_other);
  glfwSetWindowCloseCallback(window_, on_other);
}

void Window::set_swap_interval(int refreshes) {
  if (std::exchange(swap_interval_, refreshes) != refreshes) glfwSwapInterval(refreshes);
}

void Window::toggle_full_screen() {
  auto& [x, y, width, height] = windowed_;
  if (glfwGetWindowMonitor(window_) != nullptr) {
    glfwSetWindowMonitor(window_, nullptr, x, y, width, height, GLFW_DONT_CARE);
  } else if (GLFWmonitor* screen = monitor()) {
    glfwGetWindowPos(window_, &x, &y);
    glfwGetWindowSize(window_, &width, &height);
    const GLFWvidmode& mode = *glfwGetVideoMode(screen);
    glfwSetWindowMonitor(window_, screen, 0, 0, mode.width, mode.height, mode.refreshRate);
  }
  swap_interval_.reset();  // Some drivers forget it.
}

std::vector<Key> Window::poll(Seconds timeout) {
  handle_events(timeout);
  if (properties_stale_ || host_now() - properties_read_ > monitor_check_interval) read_properties();
  return keyboard_.take();
}

GLFWmonitor* Window::monitor() const {
  return monitor_under(window_);
}

void Window::handle_events(Seconds timeout) {
  if (timeout > Seconds{}) {
    glfwWaitEventsTimeout(timeout.count());
  } else {
    glfwPollEvents();
  }
}

void Window::read_properties() {
  glfwGetFramebufferSize(window_, &size_.width, &size_.height);
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != GLFW_FALSE) size_ = {};
  glfwGetWindowContentScale(window_, &density_, nullptr);
  refresh_rate_ = nominal_rate(monitor());
  properties_stale_ = false;
  properties_read_ = host_now();
}

std::unique_ptr<Surface> open_window(const std::string& title, std::optional<Size> size) {
  auto glfw = std::make_unique<Glfw>();
#ifdef SUBSTEP_WAYLAND
  if (glfw_runs_on_wayland()) return open_wayland_window(std::move(glfw), title, size);
#endif
  auto window = std::make_unique<Window>(std::move(glfw), title, size.value_or(default_size), !size);
  if (size) resize_to_pixels(window->window(), *size);
  window->poll(Seconds{});
  return window;
}

}  // namespace substep::render
