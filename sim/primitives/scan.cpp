#include "primitives/scan.hpp"

#include <fmt/format.h>

namespace substep::sim {

Scan::Scan(const Workbench& bench, const cl::Buffer& counts, const cl::Buffer& sums)
    : widest_(bench.device().kind == DeviceKind::cpu
                  ? LaunchShape{.groups = bench.device().compute_units}
                  : LaunchShape{std::size_t{8} * bench.device().compute_units, bench.covering(1).group_size}),
      block_sums_(bench.allocate_bytes(widest_.groups * sizeof(cl_uint))) {
  const cl::Program program = bench.build({"primitives/scan.cl"}, fmt::format("-DGROUP={}", widest_.group_size));
  sum_ = cl::Kernel(program, "sum_blocks");
  scan_ = cl::Kernel(program, "scan_blocks");
  set_arguments(sum_, counts, block_sums_);
  set_arguments(scan_, counts, block_sums_);
  scan_.setArg(4, sums);
}

void Scan::enqueue(cl_command_queue queue, std::size_t length, Sampler* sampler) {
  const auto quads = divide_up<std::size_t>(length, 4);
  const std::size_t block = divide_up(quads, widest_.groups * widest_.group_size) * widest_.group_size;
  for (cl::Kernel* kernel : {&sum_, &scan_}) {
    set_arguments_from(*kernel, 2, static_cast<cl_uint>(block), static_cast<cl_uint>(quads));
    launch(queue, *kernel, {.groups = divide_up(quads, block), .group_size = widest_.group_size},
           sample(sampler, kernel == &sum_ ? "sum counts" : "scan counts"));
  }
}

}  // namespace substep::sim
