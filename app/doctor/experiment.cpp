#include "doctor/experiment.hpp"

#include "app_files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace substep::app {

cl::Program build_doctors_kernels(const cl::CommandQueue& queue) {
  return build_program(queue, std::string(app_files::read("kernels/doctor/load.cl")));
}

ExperimentContext::ExperimentContext(DoctorCommand command, bool wants_gl)
    : command_(std::move(command)),
      graphics_(wants_gl ? open_graphics() : nullptr),
      compute_(graphics_ ? graphics_->interop.compute() : Compute(choose_device(list_devices(), command_.device))),
      queue_(retained<cl::CommandQueue>(compute_.queue())),
      program_(build_doctors_kernels(queue_)) {
  // An experiment holds several buffers of that size at once.
  if (command_.bytes > device().max_buffer_bytes / 4) {
    throw InputError(
        fmt::format("--bytes must be at most {} on {}", with_commas(device().max_buffer_bytes / 4), device().name));
  }
}

// A window comes first, since some drivers share only with a window's context.
std::unique_ptr<Graphics> ExperimentContext::open_graphics() {
  for (const bool offscreen : {false, true}) {
    try {
      return std::make_unique<Graphics>(
          RunCommand{.scene = {.device = command_.device}, .offscreen = offscreen, .size = render::Size{240, 135}});
    } catch (const Error& error) {
      no_graphics_ = error.what();
    }
  }
  return nullptr;
}

cl::Buffer ExperimentContext::buffer(std::size_t bytes) const {
  cl::Buffer buffer(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
  queue_.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes);
  queue_.finish();
  return buffer;
}

}  // namespace substep::app
