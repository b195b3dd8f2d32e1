// Wine's OpenCL.dll knows no layers. This one lies beside a program, where Windows looks first, and passes each call
// through the test driver to Wine's.

#include "base/windows.hpp"
#include "direct3d_sharing.hpp"

#include <CL/cl_layer.h>
#include <GL/glcorearb.h>

#include <string>

namespace substep::test_driver {
namespace {

cl_icd_dispatch make_table() {
  std::wstring folder(MAX_PATH, L'\0');
  folder.resize(GetSystemDirectoryW(folder.data(), MAX_PATH));
  HMODULE wines = LoadLibraryW((folder + L"\\OpenCL.dll").c_str());
  cl_icd_dispatch driver{};
#define SUBSTEP_FUNCTION(name) driver.name = reinterpret_cast<decltype(driver.name)>(function_in(wines, #name));
#include "opencl_functions.inc"
#undef SUBSTEP_FUNCTION

  const cl_icd_dispatch* layered = nullptr;
  cl_uint entries = sizeof driver / sizeof(void*);
  clInitLayer(entries, &driver, &entries, &layered);
  cl_icd_dispatch table = *layered;
  wrap_for_direct3d(table);
  return table;
}

// Every argument of OpenCL's is a whole number or a pointer, and there are at most 14. On 64-bit Windows the caller
// tidies the stack, so passing that many on suits each function.
using Word = std::uintptr_t;
template <typename... Words>
Word forward(void* function, Words... words) {
  return reinterpret_cast<Word (*)(Words...)>(function)(words...);
}

const cl_icd_dispatch& table() {
  static const cl_icd_dispatch made = make_table();
  return made;
}

template <typename Function>
Function gl_function(const char* name) {
  void* found = reinterpret_cast<void*>(wglGetProcAddress(name));
  return reinterpret_cast<Function>(found);
}

}  // namespace

#define SUBSTEP_FUNCTION(name)                                                                                   \
  extern "C" Word forward_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, \
                                 Word k, Word l, Word m, Word n) {                                               \
    return forward(reinterpret_cast<void*>(table().name), a, b, c, d, e, f, g, h, i, j, k, l, m, n);             \
  }
#include "opencl_functions.inc"

// For the emulation of GL sharing. Windows' OpenGL library exports only version 1.1.
// NOLINTBEGIN(readability-identifier-naming): OpenGL names them.
extern "C" {

void glGetNamedBufferParameteriv(GLuint buffer, GLenum what, GLint* value) {
  gl_function<PFNGLGETNAMEDBUFFERPARAMETERIVPROC>(__func__)(buffer, what, value);
}

void glNamedBufferStorage(GLuint buffer, GLsizeiptr size, const void* data, GLbitfield flags) {
  gl_function<PFNGLNAMEDBUFFERSTORAGEPROC>(__func__)(buffer, size, data, flags);
}

void* glMapNamedBufferRange(GLuint buffer, GLintptr offset, GLsizeiptr length, GLbitfield access) {
  return gl_function<PFNGLMAPNAMEDBUFFERRANGEPROC>(__func__)(buffer, offset, length, access);
}

GLboolean glIsBuffer(GLuint buffer) {
  return gl_function<PFNGLISBUFFERPROC>(__func__)(buffer);
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace substep::test_driver
