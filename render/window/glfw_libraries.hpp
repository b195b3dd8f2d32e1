#pragma once

namespace substep::render {

/// Keeps loaded any of GLFW's libraries that would crash the program if GLFW unloaded it as it ends.
void pin_glfw_libraries();

}  // namespace substep::render
