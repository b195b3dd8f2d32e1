#pragma once

// Included ahead of Dear ImGui's GLFW back end, which makes every standard cursor as it starts. GLFW 3.3 crashes there
// on Wayland if there is no pointer, so none is made, and the cursor stays an arrow.

#include <GLFW/glfw3.h>

#define glfwCreateStandardCursor(shape) nullptr
