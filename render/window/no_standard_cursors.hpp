#pragma once

// Included ahead of Dear ImGui's GLFW back end, where the build compiles that.
//
// The back end makes every standard cursor as it starts, and GLFW 3.3 crashes there on a Wayland seat with no pointer.
// The overlay never changes the cursor, so none is made.

#include <GLFW/glfw3.h>

#define glfwCreateStandardCursor(shape) nullptr
