#pragma once

#include "compute/cl.hpp"

#include <string>

namespace substep {

/// Builds OpenCL C for the device of `queue`. Throws Error with the compiler's log.
[[nodiscard]] cl::Program build_program(const cl::CommandQueue& queue, const std::string& source,
                                        const std::string& options = "");

template <typename... Arguments>
void set_arguments(cl::Kernel& kernel, const Arguments&... arguments) {
  cl_uint index = 0;
  (kernel.setArg(index++, arguments), ...);
}

struct LaunchShape {
  std::size_t groups = 1;
  std::size_t group_size = 1;
};

/// Enqueues a one-dimensional launch.
void launch(cl_command_queue queue, const cl::Kernel& kernel, LaunchShape shape, cl_event* event = nullptr);

}  // namespace substep
