#include "window/monitors.hpp"

namespace substep::render {

std::span<GLFWmonitor* const> connected_monitors() {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  return {monitors, static_cast<std::size_t>(count)};
}

GLFWmonitor* monitor_under(GLFWwindow* window) {
  // All of these are in screen coordinates, which under scaling are not the framebuffer's pixels.
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  glfwGetWindowPos(window, &x, &y);
  glfwGetWindowSize(window, &width, &height);
  x += width / 2;
  y += height / 2;
  GLFWmonitor* found = nullptr;
  for (GLFWmonitor* monitor : connected_monitors()) {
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

std::optional<Hertz> nominal_rate(GLFWmonitor* monitor) {
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr || mode->refreshRate <= 0) return std::nullopt;
  return Hertz{static_cast<double>(mode->refreshRate)};
}

}  // namespace substep::render
