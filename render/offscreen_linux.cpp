#include "offscreen.hpp"

#include <substep/error.hpp>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <span>

namespace substep::render {
namespace {

// Hardware comes first in the device list, and Mesa's software device last.
std::vector<EGLDisplay> candidate_displays() {
  std::vector<EGLDisplay> displays;
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  if (query == nullptr || query(devices.size(), devices.data(), &count) == EGL_FALSE) count = 0;
  for (EGLDeviceEXT device : std::span(devices).first(static_cast<std::size_t>(count))) {
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
  }
  displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  return displays;
}

class EglContext {
 public:
  EglContext() {
    for (EGLDisplay display : candidate_displays()) {
      if (try_display(display)) return;
    }
    throw Error(
        "cannot make an offscreen OpenGL 3.3 context: install your GPU's EGL driver, or Mesa's "
        "(Debian: libegl-mesa0 and libgl1-mesa-dri)");
  }
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext() { close(); }

  [[nodiscard]] static GLADloadfunc loader() { return eglGetProcAddress; }

 private:
  bool try_display(EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
    display_ = display;
    eglBindAPI(EGL_OPENGL_API);
    for (const auto& [major, minor] : gl_versions) {
      // The profile is core by default.
      const std::array<EGLint, 5> attributes{EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor,
                                             EGL_NONE};
      context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
      if (context_ != EGL_NO_CONTEXT) break;
    }
    if (context_ != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
      return true;
    }
    close();
    return false;
  }

  void close() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context_ != EGL_NO_CONTEXT) eglDestroyContext(display_, context_);
    eglTerminate(display_);
  }

  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
};

}  // namespace

std::unique_ptr<Surface> open_offscreen(Size size) {
  return std::make_unique<Offscreen<EglContext>>(size);
}

}  // namespace substep::render
