#include "compute/program.hpp"

namespace substep {

cl::Program build_program(const cl::CommandQueue& queue, const std::string& source, const std::string& options) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  cl::Program program(queue.getInfo<CL_QUEUE_CONTEXT>(), source);
  const cl_int result = clBuildProgram(program(), 1, &device(), options.c_str(), nullptr, nullptr);
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    throw BuildError(device.getInfo<CL_DEVICE_NAME>(), program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  check(result, "clBuildProgram");
  return program;
}

void launch(cl_command_queue queue, const cl::Kernel& kernel, LaunchShape shape, cl_event* event) {
  const std::size_t items = shape.groups * shape.group_size;
  check(clEnqueueNDRangeKernel(queue, kernel(), 1, nullptr, &items, &shape.group_size, 0, nullptr, event),
        "clEnqueueNDRangeKernel");
}

}  // namespace substep
