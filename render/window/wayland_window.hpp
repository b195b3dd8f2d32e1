#pragma once

// Defined only where the build found Wayland's headers, and set SUBSTEP_WAYLAND.

#include "surface.hpp"
#include "window/glfw.hpp"

namespace substep::render {

/// GLFW must be initialised.
[[nodiscard]] bool glfw_runs_on_wayland();

/// `size` is in pixels.
[[nodiscard]] std::unique_ptr<Surface> open_wayland_window(std::unique_ptr<Glfw> glfw, const std::string& title,
                                                           std::optional<Size> size);

}  // namespace substep::render
