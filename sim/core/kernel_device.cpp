#include "core/kernel_device.hpp"

#include "core/arithmetic.hpp"
#include "core/program_cache.hpp"
#include "core/program_state.hpp"
#include "core/reals.hpp"
#include "core/source_lines.hpp"
#include "sim_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace substep::sim {
namespace {

// Whole warps or wavefronts on every GPU, and small enough to be dealt out evenly among the compute units.
constexpr std::size_t usual_group_size = 128;

// From cl_nv_device_attribute_query. Apple's headers lack them.
constexpr cl_device_info major_capability = 0x4000;
constexpr cl_device_info minor_capability = 0x4001;

// NVIDIA's compiler pays no heed to #line in its messages.
std::string with_presumed_places(std::string log, const std::string& source) {
  constexpr std::string_view mark = "<kernel>:";
  std::size_t at = 0;
  for (int count = 0; count < 100 && (at = log.find(mark, at)) != std::string::npos; ++count, ++at) {
    std::size_t line = 0;
    const char* end = std::from_chars(log.data() + at + mark.size(), log.data() + log.size(), line).ptr;
    if (line > 0) log.replace(at, static_cast<std::size_t>(end - &log[at]), presumed_place(source, line));
  }
  return log;
}

// Of one of NVIDIA's GPUs: 61 for 6.1. It is 0 if the driver does not say.
cl_uint compute_capability(const DeviceInfo& device) {
  const auto part = [&](cl_device_info which) {
    cl_uint value = 0;
    return clGetDeviceInfo(device.id, which, sizeof value, &value, nullptr) == CL_SUCCESS ? value : 0;
  };
  return 10 * part(major_capability) + part(minor_capability);
}

std::size_t size_of(cl_mem buffer) {
  return retained<cl::Buffer>(buffer).getInfo<CL_MEM_SIZE>();
}

}  // namespace

std::uint32_t group_up_to(std::size_t wanted, const DeviceInfo& device) {
  return static_cast<std::uint32_t>(std::bit_floor(std::min(wanted, device.max_group_size)));
}

// Intel's and Apple's drivers count Intel's execution units, of which eight or more share a work-group. Rusticl counts
// those sets.
std::uint32_t multiprocessors(const DeviceInfo& device) {
  const bool counts_execution_units =
      device.kind == DeviceKind::gpu && device.vendor.starts_with("Intel") && device.platform != "rusticl";
  return counts_execution_units ? divide_up(device.compute_units, 8U) : device.compute_units;
}

std::size_t items_at_once(const DeviceInfo& device) {
  constexpr std::size_t largest_real_group = 1024;  // A driver that allows more runs a group a part at a time.
  return std::size_t{multiprocessors(device)} * group_up_to(largest_real_group, device);
}

struct KernelDevice::Owned {
  cl::CommandQueue setup_queue;
  std::vector<cl::Buffer> buffers;
};

// The setup queue profiles as the main one does, so that steps timed on it cost the same.
KernelDevice::KernelDevice(const Compute& compute, Precision precision)
    : compute_(compute),
      precision_(precision),
      owned_(new Owned{.setup_queue = {retained<cl::Context>(compute.context()),
                                       retained<cl::Device>(compute.device().id), CL_QUEUE_PROFILING_ENABLE}}) {}

KernelDevice::~KernelDevice() = default;

cl_command_queue KernelDevice::setup_queue() const {
  return owned_->setup_queue();
}

bool KernelDevice::has_nvidias_compiler() const {
  return info().platform.starts_with("NVIDIA") && info().has_extension("cl_nv_compiler_options");
}

Program KernelDevice::build(const KernelFiles& files, const std::string& options, std::string_view source) const {
  std::string whole(sim_files::read("kernels/common/real.cl"));
  for (const std::string_view file : files) {
    whole += fmt::format("#line 1 \"{}\"\n{}", file, sim_files::read(fmt::format("kernels/{}", file)));
  }
  whole += source;
  std::string flags = "-cl-std=CL1.2 -cl-mad-enable -cl-kernel-arg-info ";
  if (source.empty()) flags += "-w ";  // Warnings about Substep's own kernels are of no use to a user.
  if (precision_ == Precision::float64) flags += "-DDOUBLE_PRECISION ";
  if (has_nvidias_compiler()) flags += fmt::format("-DNVIDIA_PTX={} ", compute_capability(info()));
  try {
    const BuiltProgram built = with_cl_errors([&] { return build_cached(compute_, whole, flags + options); });
    return Program(std::make_shared<const Program::State>(Program::State{
        .program = built.program, .signatures = parse_signatures(built.signatures), .precision = precision_}));
  } catch (const BuildError& error) {
    throw BuildError(info().name, with_presumed_places(std::string(error.log()), whole));
  }
}

cl_mem KernelDevice::allocate_bytes(std::size_t bytes) {
  return owned_->buffers.emplace_back(retained<cl::Context>(compute_.context()), CL_MEM_READ_WRITE, bytes)();
}

cl_mem KernelDevice::allocate_zeros(std::size_t reals) {
  cl_mem buffer = allocate_reals(reals);
  enqueue_zeros(setup_queue(), buffer);
  return buffer;
}

cl_mem KernelDevice::upload_reals(std::span<const double> values) {
  const std::vector<std::byte> bytes = encode_reals(values, precision_);
  cl_mem buffer = allocate_bytes(bytes.size());
  owned_->setup_queue.enqueueWriteBuffer(retained<cl::Buffer>(buffer), CL_TRUE, 0, bytes.size(), bytes.data());
  return buffer;
}

std::unique_ptr<Readback> KernelDevice::make_readback(cl_mem buffer) const {
  return std::make_unique<Readback>(main_queue(), buffer, size_of(buffer), setup_queue());
}

std::size_t KernelDevice::allocated_bytes() const {
  std::size_t bytes = 0;
  for (const cl::Buffer& buffer : owned_->buffers) bytes += size_of(buffer());
  return bytes;
}

WorkGroups KernelDevice::covering(std::size_t items) const {
  const std::size_t size = group_up_to(usual_group_size, info());
  return {.count = std::max<std::size_t>(divide_up(items, size), 1), .size = size};
}

void enqueue_fill(cl_command_queue queue, cl_mem buffer, std::span<const std::byte> pattern, std::size_t offset,
                  std::size_t bytes) {
  check(clEnqueueFillBuffer(queue, buffer, pattern.data(), pattern.size(), offset, bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
}

void enqueue_zeros(cl_command_queue queue, cl_mem buffer) {
  enqueue_fill(queue, buffer, unconverted(cl_uint{0}), 0, size_of(buffer));
}

void enqueue_copy(cl_command_queue queue, cl_mem from, cl_mem to, std::size_t bytes) {
  check(clEnqueueCopyBuffer(queue, from, to, 0, 0, bytes, 0, nullptr, nullptr), "clEnqueueCopyBuffer");
}

void finish(cl_command_queue queue) {
  check(clFinish(queue), "clFinish");
}

}  // namespace substep::sim
