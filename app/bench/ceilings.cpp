// What the device can do at most, to judge the solvers by.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "compute/cl.hpp"
#include "core/kernel_device.hpp"

namespace substep::app {
namespace {

// `work` is what one launch does, in the unit of the row's rate times a second.
Row ceiling_row(const sim::KernelDevice& device, const char* name, const sim::Kernel& kernel, sim::WorkGroups groups,
                double work) {
  const auto seconds_each = [&](int launches) {
    const Instant begun = host_now();
    for (int done = 0; done < launches; ++done) kernel.launch(device.main_queue(), groups);
    sim::finish(device.main_queue());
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

sim::Program build_ceilings(const sim::KernelDevice& device) {
  return device.build({"common/roots.cl", "bench/ceilings.cl"}, device.is_cpu() ? "-DIN_VECTORS" : "");
}

Row memory_row(sim::KernelDevice& device, const sim::Program& program) {
  const std::size_t bytes = std::min<std::size_t>(device.info().max_buffer_bytes / 4, 512U << 20U) >> 20U << 20U;
  cl_mem ones = device.allocate_bytes(bytes);
  sim::enqueue_fill(device.main_queue(), ones, sim::unconverted(cl_uint{1}), 0, bytes);
  return ceiling_row(device, "memory GB/s",
                     program.kernel("copy", {{"from", ones}, {"to", device.allocate_bytes(bytes)}}),
                     device.covering(bytes / sizeof(cl_float4)), 2e-9 * static_cast<double>(bytes));
}

void measure_ceilings(const Compute& compute, sim::Precision precision, const Report& report) {
  constexpr cl_uint rounds = 256;
  constexpr double steps_in_round = 160;
  sim::KernelDevice device(compute, precision);
  const bool cpu = device.is_cpu();
  const bool is_double = precision == sim::Precision::float64;
  const sim::Program program = build_ceilings(device);
  const sim::WorkGroups groups = device.covering(std::size_t{device.info().compute_units} * (cpu ? 512 : 8192));
  const std::size_t lanes = groups.count * groups.size * (cpu ? 8 : 1);
  cl_mem results = device.allocate_reals(lanes);
  const auto arithmetic = [&](const char* name, const char* kernel, double operations) {
    report(ceiling_row(device, name, program.kernel(kernel, {{"result", results}, {"rounds", rounds}, {"factor", 0.5}}),
                       groups, static_cast<double>(lanes) * rounds * steps_in_round * operations / 1e9));
  };
  arithmetic(is_double ? "double GFLOP/s" : "single GFLOP/s", "multiply_add", 2);
  if (is_double) return;
  arithmetic("G roots/s", "root", 1);

  report(memory_row(device, program));
  report(ceiling_row(device, "launches/s", program.kernel("nothing", {{"unused", cl_uint{0}}}), {}, 1.0));
}

}  // namespace

double memory_ceiling(const Compute& compute) {
  return with_cl_errors([&] {
    sim::KernelDevice device(compute, sim::Precision::float32);
    return std::get<double>(memory_row(device, build_ceilings(device)).at(1).value);
  });
}

void bench_ceilings(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  with_cl_errors([&] {
    measure_ceilings(compute, sim::Precision::float32, report);
    if (compute.device().double_precision) measure_ceilings(compute, sim::Precision::float64, report);
  });
}

}  // namespace substep::app
