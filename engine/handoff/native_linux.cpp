#include "handoff/native.hpp"

#include <substep/error.hpp>

#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/glx.h>
#include <dlfcn.h>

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

void* find_loaded_function(const char* name) {
  return dlsym(RTLD_DEFAULT, name);
}

}  // namespace substep
