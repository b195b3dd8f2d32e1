#pragma once

#include "window/glfw.hpp"

#include <substep/units.hpp>

#include <optional>
#include <span>

namespace substep::render {

/// Valid until GLFW next handles events.
[[nodiscard]] std::span<GLFWmonitor* const> connected_monitors();

/// The monitor under the middle of the window, or else the first that has a mode. Null if none has.
[[nodiscard]] GLFWmonitor* monitor_under(GLFWwindow* window);

/// To the nearest hertz. A virtual display has none, and nor has a null `monitor`.
[[nodiscard]] std::optional<Hertz> nominal_rate(GLFWmonitor* monitor);

}  // namespace substep::render
