#pragma once

// What differs between operating systems and window systems.

#include <substep/opencl.hpp>

#include <vector>

namespace substep {

/// The OpenCL context properties that name the current OpenGL context. Throws Error if there is none to name.
[[nodiscard]] std::vector<cl_context_properties> gl_context_properties();

/// A function of the OpenCL loader that is newer than the version that Substep links against, or null.
[[nodiscard]] void* find_loaded_function(const char* name);

}  // namespace substep
