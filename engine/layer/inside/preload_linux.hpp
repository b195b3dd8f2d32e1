#pragma once

// What the files of the way in through LD_PRELOAD share.

#include "layer/inside/preload.hpp"

#include <string_view>

namespace substep::layer {

// What the libraries' files have in their names.
inline constexpr std::string_view loader_library = "libOpenCL";
inline constexpr std::string_view gl_libraries = "GL";  // libGL, libGLX and libEGL.

/// The function that the program would have reached without this library: the next in the global scope, or else that
/// of a loaded library with `library` in its file's name, as a plug-in's or a Python module's are. Null if none has it.
[[nodiscard]] void* find_original(const char* name, std::string_view library);

/// As opencl_hook_for.
[[nodiscard]] void* swap_hook_for(const char* name, void* found);

}  // namespace substep::layer
