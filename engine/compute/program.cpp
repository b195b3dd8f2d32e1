#include "compute/program.hpp"

namespace substep {

cl::Program build_program(const cl::CommandQueue& queue, const std::string& source, const std::string& options) {
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  cl::Program program(queue.getInfo<CL_QUEUE_CONTEXT>(), source);
  const cl_int result = clBuildProgram(program(), 1, &device(), options.c_str(), nullptr, nullptr);
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    throw Error("a kernel did not build on " + device.getInfo<CL_DEVICE_NAME>() + ":\n" +
                program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  check(result, "clBuildProgram");
  return program;
}

void launch(cl_command_queue queue, const cl::Kernel& kernel, LaunchShape shape, cl::Event* event) {
  const std::size_t items = shape.groups * shape.group_size;
  cl_event handle = nullptr;
  check(clEnqueueNDRangeKernel(queue, kernel(), 1, nullptr, &items, &shape.group_size, 0, nullptr,
                               event != nullptr ? &handle : nullptr),
        "clEnqueueNDRangeKernel");
  if (event != nullptr) *event = cl::Event(handle);
}

}  // namespace substep
