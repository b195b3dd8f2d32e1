#include "handoff/native.hpp"

#include "base/windows.hpp"

#include <substep/error.hpp>

#include <CL/cl_gl.h>
#include <dwmapi.h>

namespace substep {
namespace {

std::optional<Refresh> compositors_last_refresh() {
  DWM_TIMING_INFO timing{.cbSize = sizeof(DWM_TIMING_INFO)};
  if (FAILED(DwmGetCompositionTimingInfo(nullptr, &timing))) return std::nullopt;
  LARGE_INTEGER now{};
  LARGE_INTEGER frequency{};
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&frequency);
  const std::int64_t counts = now.QuadPart - static_cast<std::int64_t>(timing.qpcVBlank);
  const Seconds age{static_cast<double>(counts) / static_cast<double>(frequency.QuadPart)};
  // An idle compositor stops counting, and Wine's gives zeros.
  return std::chrono::abs(age) < Seconds{0.1} ? std::optional(Refresh{.at = host_now() - age}) : std::nullopt;
}

}  // namespace

std::vector<cl_context_properties> gl_context_properties() {
  HGLRC context = wglGetCurrentContext();
  if (context == nullptr) throw Error("the OpenGL context is not WGL's");
  return {CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(context), CL_WGL_HDC_KHR,
          reinterpret_cast<cl_context_properties>(wglGetCurrentDC())};
}

// The compositor reports one clock for the whole desktop, and does not say whose it is. With several monitors it may be
// another's, so there the swaps' own waits are used.
std::function<std::optional<Refresh>()> find_refresh_reports() {
  return [] { return GetSystemMetrics(SM_CMONITORS) == 1 ? compositors_last_refresh() : std::nullopt; };
}

// A driver with a thread of its own returns from the swap at once.
bool first_write_may_wait() {
  return true;
}

void* find_opencl_function(const char* name) {
  return function_in(GetModuleHandleW(L"OpenCL.dll"), name);
}

}  // namespace substep
