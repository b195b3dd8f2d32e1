// What the device can do at most, to judge the solvers by.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "solver/workbench.hpp"

namespace substep::app {
namespace {

// `work` is what one launch does, in the unit of the row's rate times a second.
Row ceiling_row(const sim::Workbench& device, const char* name, const cl::Kernel& kernel, LaunchShape shape,
                double work) {
  const auto seconds_each = [&](int launches) {
    const Instant begun = host_now();
    for (int done = 0; done < launches; ++done) launch(device.queue()(), kernel, shape);
    device.queue().finish();
    return Seconds(host_now() - begun).count() / launches;
  };
  seconds_each(1);
  const int launches = static_cast<int>(0.1 / seconds_each(4)) + 1;
  std::vector<double> rates(7);
  for (double& rate : rates) rate = work / seconds_each(launches);
  const double median = percentile(rates, 0.5);
  return {{"ceiling", name},
          {"rate", median},
          {"spread_percent", 100.0 * (percentile(rates, 1.0) - percentile(rates, 0.0)) / median}};
}

void measure_ceilings(const sim::Workbench& device, const Report& report) {
  constexpr cl_uint rounds = 256;
  constexpr double steps_in_round = 160;
  const bool cpu = device.device().kind == DeviceKind::cpu;
  const bool twice = device.real().is_double();
  const cl::Program program = device.build({"common/roots.cl", "bench/ceilings.cl"}, cpu ? "-DIN_VECTORS" : "");
  const LaunchShape shape = device.covering(std::size_t{device.device().compute_units} * (cpu ? 512 : 8192));
  const std::size_t lanes = shape.groups * shape.group_size * (cpu ? 8 : 1);
  const cl::Buffer results = device.allocate(lanes);
  const auto arithmetic = [&](const char* name, const char* kernel_name, double operations) {
    cl::Kernel kernel(program, kernel_name);
    set_arguments(kernel, results, rounds);
    device.real().set_argument(kernel, 2, {0.5});
    report(ceiling_row(device, name, kernel, shape,
                       static_cast<double>(lanes) * rounds * steps_in_round * operations / 1e9));
  };
  arithmetic(twice ? "double GFLOP/s" : "single GFLOP/s", "multiply_add", 2);
  if (twice) return;
  arithmetic("G roots/s", "root", 1);

  const std::size_t bytes = std::min<std::size_t>(device.device().max_buffer_bytes / 4, 512U << 20U) >> 20U << 20U;
  const std::array buffers{device.allocate_bytes(bytes), device.allocate_bytes(bytes)};
  device.queue().enqueueFillBuffer(buffers[0], cl_uint{1}, 0, bytes);
  cl::Kernel copy(program, "copy");
  set_arguments(copy, buffers[0], buffers[1]);
  report(ceiling_row(device, "memory GB/s", copy, device.covering(bytes / sizeof(cl_float4)),
                     2e-9 * static_cast<double>(bytes)));
  report(ceiling_row(device, "launches/s", cl::Kernel(program, "nothing"), {.groups = 1, .group_size = 1}, 1.0));
}

}  // namespace

void bench_ceilings(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  with_cl_errors([&] {
    measure_ceilings({compute, sim::Precision::single}, report);
    if (compute.device().double_precision) measure_ceilings({compute, sim::Precision::twice}, report);
  });
}

}  // namespace substep::app
