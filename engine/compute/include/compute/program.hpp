#pragma once

#include "compute/cl.hpp"

#include <string>

namespace substep {

class BuildError : public Error {
 public:
  BuildError(const std::string& device, const std::string& log)
      : Error("a kernel did not build on " + device + ":\n" + log), log_bytes_(log.size()) {}

  [[nodiscard]] std::string_view log() const {
    const std::string_view message = what();
    return message.substr(message.size() - std::min(log_bytes_, message.size()));
  }

 private:
  std::size_t log_bytes_;
};

/// Builds OpenCL C for the device of `queue`. Throws BuildError.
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
