#pragma once

// What differs between operating systems and window systems.

#include <substep/display.hpp>
#include <substep/opencl.hpp>

#include <functional>
#include <vector>

namespace substep {

/// The OpenCL context properties that name the current OpenGL context. Throws Error if there is none to name.
[[nodiscard]] std::vector<cl_context_properties> gl_context_properties();

/// Gives the latest refresh of the display that the current context's window is on. Null if the driver cannot say.
[[nodiscard]] std::function<std::optional<Refresh>()> find_refresh_reports();

/// Whether a wait for the display may fall in the first write to the current context's window, and not in its swap.
[[nodiscard]] bool first_write_may_wait();

/// A function of the OpenCL loader that is newer than the version that Substep links against, or null.
[[nodiscard]] void* find_opencl_function(const char* name);

}  // namespace substep
