#include "handoff/native.hpp"

#include <substep/error.hpp>

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/glx.h>
#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

namespace substep {

std::vector<cl_context_properties> gl_context_properties() {
  const auto property = [](void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
  if (GLXContext context = glXGetCurrentContext()) {
    return {CL_GL_CONTEXT_KHR, property(context), CL_GLX_DISPLAY_KHR, property(glXGetCurrentDisplay())};
  }
  if (EGLContext context = eglGetCurrentContext()) {
    return {CL_GL_CONTEXT_KHR, property(context), CL_EGL_DISPLAY_KHR, property(eglGetCurrentDisplay())};
  }
  throw Error("the OpenGL context is neither GLX nor EGL");
}

// GLX_OML_sync_control leaves its clock's unit and origin open. Mesa gives microseconds of the monotonic clock, and a
// time that is not a recent one on that clock is passed over.
std::function<std::optional<Refresh>()> find_refresh_reports() {
  Display* display = glXGetCurrentDisplay();
  int screen = 0;
  if (display == nullptr || glXQueryContext(display, glXGetCurrentContext(), GLX_SCREEN, &screen) != 0) return nullptr;
  const std::string_view extensions = glXQueryExtensionsString(display, screen);
  if (extensions.find("GLX_OML_sync_control") == std::string_view::npos) return nullptr;
  const auto sync_values = reinterpret_cast<PFNGLXGETSYNCVALUESOMLPROC>(
      glXGetProcAddressARB(reinterpret_cast<const GLubyte*>("glXGetSyncValuesOML")));
  return [display, drawable = glXGetCurrentDrawable(), sync_values]() -> std::optional<Refresh> {
    std::int64_t microseconds = 0;
    std::int64_t refreshes = 0;
    std::int64_t swaps = 0;
    if (sync_values(display, drawable, &microseconds, &refreshes, &swaps) == 0) return std::nullopt;
    const Instant at{std::chrono::microseconds(microseconds)};
    return std::chrono::abs(host_now() - at) < Seconds{0.1} ? std::optional(Refresh{.at = at}) : std::nullopt;
  };
}

// On Wayland the wait is in the swap, and an early write would fix the image's size before a resize is heard of.
bool first_write_may_wait() {
  return glXGetCurrentContext() != nullptr || std::getenv("WAYLAND_DISPLAY") == nullptr;
}

void* find_opencl_function(const char* name) {
  return dlsym(RTLD_DEFAULT, name);
}

}  // namespace substep
