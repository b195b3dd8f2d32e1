#include "doctor/clinic.hpp"

#include "app_files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::app {
namespace {

constexpr double most_spin_rounds = 65'535;  // llvmpipe ends any loop there.

std::size_t group_size_on(const cl::CommandQueue& queue) {
  return std::min<std::size_t>(queue.getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), 64);
}

}  // namespace

void launch_over(const cl::CommandQueue& queue, const cl::Kernel& kernel, std::size_t items, cl_event* event) {
  const std::size_t group = group_size_on(queue);
  launch(queue(), kernel, {.groups = items / group + 1, .group_size = group}, event);
}

// The length is found on the host's clock, since the driver's may be what is wrong. Timing several launches together,
// and taking the quicker of two tries, keeps its start lag and its outliers out.
Load::Load(const cl::CommandQueue& queue, const cl::Program& program, Milliseconds length, std::size_t snapshot_bytes)
    : queue_(queue),
      result_(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, sizeof(float)),
      spin_(program, "spin"),
      paint_(program, "paint_bytes"),
      snapshot_bytes_(snapshot_bytes) {
  // On a CPU, one group leaves the other cores to the host.
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  const bool gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
  shape_ = {.groups = gpu ? device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() : 1,
            .group_size = gpu ? group_size_on(queue) : 1};
  const int launches = static_cast<int>(std::clamp(Milliseconds{10.0} / length, 4.0, 50.0));
  const auto measure = [&](double rounds) {
    set_arguments(spin_, result_, static_cast<cl_uint>(rounds));
    const auto run_all = [&] {
      for (int count = 0; count < launches; ++count) run();
      queue_.finish();
    };
    return std::min(time_of(run_all), time_of(run_all)) / launches;
  };
  // The first launches may include a compilation, and no launch with work in it is quicker than an empty one.
  measure(0);
  Milliseconds empty = measure(0);
  for (double rounds = 0.0; length_ < 0.8 * length && rounds < most_spin_rounds;) {
    const double growth = std::min(length / std::max(length_, Milliseconds{1e-6}), 8.0);
    rounds = std::clamp(std::ceil(rounds * growth), 2.0, most_spin_rounds);
    const Milliseconds loaded = measure(rounds);
    empty = std::min(empty, loaded);
    length_ = loaded - empty;
  }
  // Any more than this in an empty launch is the driver's lag, and not the device's time.
  length_ += std::min(empty, Milliseconds{0.01});
}

void Load::enqueue_snapshot(cl_command_queue /*queue*/, cl_mem target) {
  const std::size_t words = snapshot_bytes_ / sizeof(cl_uint);
  set_arguments(paint_, retained<cl::Buffer>(target), static_cast<cl_uint>(words), cl_uint{1});
  launch_over(queue_, paint_, words);
}

Clinic::Clinic(DoctorCommand command, bool wants_gl)
    : command_(std::move(command)),
      graphics_(wants_gl ? open_graphics() : nullptr),
      compute_(graphics_ ? graphics_->interop.compute() : Compute(choose_device(list_devices(), command_.device))),
      queue_(retained<cl::CommandQueue>(compute_.queue())),
      program_(build_program(queue_, std::string(app_files::read("kernels/doctor/load.cl")))) {
  if (command_.bytes > device().max_buffer_bytes / 4) {
    throw InputError(
        fmt::format("--bytes must be at most {} on {}", with_commas(device().max_buffer_bytes / 4), device().name));
  }
}

// A window comes first, since some drivers share only with a window's context.
std::unique_ptr<Graphics> Clinic::open_graphics() {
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

cl::Buffer Clinic::buffer(std::size_t bytes) const {
  cl::Buffer buffer(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
  queue_.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes);
  queue_.finish();
  return buffer;
}

}  // namespace substep::app
