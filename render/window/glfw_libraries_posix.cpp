#include "window/glfw_libraries.hpp"

namespace substep::render {

void pin_glfw_libraries() {}

}  // namespace substep::render
