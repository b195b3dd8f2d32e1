#include "handoff/native.hpp"

#include <substep/error.hpp>

// From the OpenGL framework. They are declared here so that this file compiles without Apple's SDK.
// NOLINTBEGIN(readability-identifier-naming): Apple names them.
extern "C" void* CGLGetCurrentContext();
extern "C" void* CGLGetShareGroup(void* context);
// NOLINTEND(readability-identifier-naming)

namespace substep {

std::vector<cl_context_properties> gl_context_properties() {
  constexpr cl_context_properties use_share_group = 0x10000000;  // CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE.
  void* context = CGLGetCurrentContext();
  if (context == nullptr) throw Error("the OpenGL context is not CGL's");
  return {use_share_group, reinterpret_cast<cl_context_properties>(CGLGetShareGroup(context))};
}

// The refreshes are found from the swaps' own waits.
std::function<std::optional<Refresh>()> find_refresh_reports() {
  return nullptr;
}

bool first_write_may_wait() {
  return true;
}

// Apple's OpenCL ends at 1.2.
void* find_opencl_function(const char* /*name*/) {
  return nullptr;
}

}  // namespace substep
