#include "compute/device_speed.hpp"

#include "compute/cache.hpp"
#include "compute/program.hpp"
#include "compute_files.hpp"

#include <substep/units.hpp>

#include <algorithm>

namespace substep {
namespace {

// Enough arithmetic in each work-item that its launch and its one store do not count.
constexpr int speed_rounds = 256;
// A round is 32 multiply-adds.
constexpr double flops_per_item = speed_rounds * 32 * 2.0;
constexpr std::size_t speed_group = 64;  // Whole warps and wavefronts on every GPU.
// Long beside the cost of a launch, and too short to hold up a desktop that the device is drawing.
constexpr Milliseconds speed_launch{4.0};
// Gives an idle GPU time to raise its clocks.
constexpr Milliseconds speed_span{80.0};
// Far more than the fastest GPU needs for such a launch, and few enough for 32-bit ids.
constexpr std::size_t most_speed_groups = 1U << 22U;

// On the host's clock, since some drivers' timestamps are wrong.
double time_multiply_add(const DeviceInfo& device) {
  const Compute compute(device);
  const auto queue = retained<cl::CommandQueue>(compute.queue());
  cl::Kernel kernel(build_program(queue, std::string(compute_files::read("kernels/engine/speed.cl")),
                                  "-w -cl-mad-enable -DROUNDS=" + std::to_string(speed_rounds)),
                    "multiply_add");
  const cl::Buffer result(retained<cl::Context>(compute.context()), CL_MEM_WRITE_ONLY, sizeof(float));
  set_arguments(kernel, result);

  LaunchShape shape{.groups = 16, .group_size = std::min(speed_group, device.max_group_size)};
  const auto time_launch = [&] {
    const Instant begun = host_now();
    launch(queue(), kernel, shape);
    queue.finish();
    return Seconds(host_now() - begun);
  };
  time_launch();  // Some drivers compile a kernel at its first launch.

  double best = 0.0;
  for (Seconds spent{}; spent < speed_span;) {
    const Seconds time = time_launch();
    best = std::max(best, 1e-9 * flops_per_item * static_cast<double>(shape.groups * shape.group_size) / time.count());
    if (time < speed_launch && shape.groups < most_speed_groups) shape.groups *= 2;
    spent += std::min<Seconds>(time, 2 * speed_launch);  // One long pause must not end the measurement.
  }
  return best;
}

}  // namespace

std::optional<double> measured_gflops(const DeviceInfo& device) {
  const KeptMeasurement kept(device, "GFLOP/s");
  if (const std::optional<std::vector<double>> numbers = kept.read(1)) return numbers->front();
  try {
    const double gflops = with_cl_errors([&] { return time_multiply_add(device); });
    kept.write({gflops});
    return gflops;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace substep
