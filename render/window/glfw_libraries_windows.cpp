#include "window/glfw_libraries.hpp"

#include <windows.h>

namespace substep::render {

// Wine's library for game pads leaves a thread running in it.
void pin_glfw_libraries() {
  HMODULE pinned = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"xinput1_4.dll", &pinned);
}

}  // namespace substep::render
