#pragma once

#include <substep/device.hpp>
#include <substep/readback.hpp>
#include <substep/sim/kernel.hpp>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// The largest work-group that the device allows, up to `wanted`, that is a power of two.
[[nodiscard]] std::uint32_t group_up_to(std::size_t wanted, const DeviceInfo& device);

/// The parts of a device that each run whole work-groups. They are its compute units, except on Intel's GPUs.
[[nodiscard]] std::uint32_t multiprocessors(const DeviceInfo& device);
/// The work-items that a GPU certainly holds at once: one of its largest work-groups on each multiprocessor.
[[nodiscard]] std::size_t items_at_once(const DeviceInfo& device);

/// Paths within kernels/.
using KernelFiles = std::vector<std::string_view>;

/// A device at one precision. It builds a simulation's programs, and owns its buffers.
class KernelDevice {
 public:
  KernelDevice(const Compute& compute, Precision precision);
  KernelDevice(const KernelDevice&) = delete;
  KernelDevice& operator=(const KernelDevice&) = delete;
  ~KernelDevice();

  /// Builds `files` and then `source`, joined after common/real.cl. Throws BuildError.
  [[nodiscard]] Program build(const KernelFiles& files, const std::string& options = "",
                              std::string_view source = "") const;

  [[nodiscard]] cl_mem allocate_bytes(std::size_t bytes);
  [[nodiscard]] cl_mem allocate_reals(std::size_t count) { return allocate_bytes(count * real_bytes()); }
  /// The zeros are there before the first step.
  [[nodiscard]] cl_mem allocate_zeros(std::size_t reals);
  /// A buffer that holds `values` as reals. It waits for the copy.
  [[nodiscard]] cl_mem upload_reals(std::span<const double> values);
  /// Reads the whole of `buffer` through the main queue.
  [[nodiscard]] std::unique_ptr<Readback> make_readback(cl_mem buffer) const;

  /// Of all the buffers that it has made.
  [[nodiscard]] std::size_t allocated_bytes() const;

  /// Work-groups of the usual size, with at least `items` work-items. There is always one.
  [[nodiscard]] WorkGroups covering(std::size_t items) const;

  [[nodiscard]] const DeviceInfo& info() const { return compute_.device(); }
  [[nodiscard]] bool is_cpu() const { return info().kind == DeviceKind::cpu; }
  /// Kernels are then built with NVIDIA_PTX defined, as the GPU's compute capability times ten.
  [[nodiscard]] bool has_nvidias_compiler() const;
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] std::size_t real_bytes() const { return bytes_per_real(precision_); }
  /// The queue that the steps run on.
  [[nodiscard]] cl_command_queue main_queue() const { return compute_.queue(); }
  /// For everything before the first step, since another simulation may still be running on the main queue.
  [[nodiscard]] cl_command_queue setup_queue() const;

 private:
  struct Owned;

  Compute compute_;
  Precision precision_;
  std::unique_ptr<Owned> owned_;
};

// None of these waits, except for finish().
/// Repeats `pattern` over `bytes` from `offset` on. The command takes its own copy of the pattern.
void enqueue_fill(cl_command_queue queue, cl_mem buffer, std::span<const std::byte> pattern, std::size_t offset,
                  std::size_t bytes);
void enqueue_zeros(cl_command_queue queue, cl_mem buffer);
void enqueue_copy(cl_command_queue queue, cl_mem from, cl_mem to, std::size_t bytes);
void finish(cl_command_queue queue);

}  // namespace substep::sim
