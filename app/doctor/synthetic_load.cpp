#include "doctor/synthetic_load.hpp"

#include <algorithm>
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
SyntheticLoad::SyntheticLoad(const cl::CommandQueue& queue, const cl::Program& program, Milliseconds length,
                             std::size_t snapshot_bytes)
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
  // About 10 ms of launches at a time, so that the cost of waiting for them is a small part.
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
  // Growing at most eightfold, since the first timings are mostly noise, until within a fifth of the length.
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

void SyntheticLoad::enqueue_snapshot(cl_command_queue /*queue*/, cl_mem target) {
  const std::size_t words = snapshot_bytes_ / sizeof(cl_uint);
  set_arguments(paint_, retained<cl::Buffer>(target), static_cast<cl_uint>(words), cl_uint{1});
  launch_over(queue_, paint_, words);
}

}  // namespace substep::app
