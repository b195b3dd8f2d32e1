#include "parts/scan.hpp"

#include "core/arithmetic.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

// Each group adds up the sums of all the groups before it, so there are only as many as fill the device.
WorkGroups widest_scan(const KernelDevice& device) {
  constexpr std::size_t groups_per_gpu_unit = 8;
  const std::size_t units = multiprocessors(device.info());
  return device.is_cpu() ? WorkGroups{units, 1} : WorkGroups{groups_per_gpu_unit * units, device.covering(1).size};
}

}  // namespace

Scan::Scan(KernelDevice& device, cl_mem counts, cl_mem sums)
    : widest_(widest_scan(device)),
      program_(device.build({"primitives/scan.cl"}, fmt::format("-DGROUP={}", widest_.size))),
      sum_(program_.kernel("sum_blocks")),
      scan_(program_.kernel("scan_blocks", {{"scanned", sums}})) {
  cl_mem block_sums = device.allocate_bytes(widest_.count * sizeof(cl_uint));
  for (const Kernel* kernel : {&sum_, &scan_}) kernel->set({{"values", counts}, {"block_sums", block_sums}});
}

void Scan::enqueue(cl_command_queue queue, std::size_t length, Sampler* sampler) const {
  const auto quads = divide_up<std::size_t>(length, 4);
  const std::size_t block = divide_up(quads, widest_.count * widest_.size) * widest_.size;
  for (const Kernel* kernel : {&sum_, &scan_}) {
    kernel->set({{"block", static_cast<cl_uint>(block)}, {"length", static_cast<cl_uint>(quads)}});
    kernel->launch(queue, {.count = divide_up(quads, block), .size = widest_.size},
                   sample(sampler, kernel == &sum_ ? "sum counts" : "scan counts"));
  }
}

}  // namespace substep::sim
