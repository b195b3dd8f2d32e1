#pragma once

#include "core/kernel_device.hpp"

#include <substep/sim/kernel.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace substep::sim {

/// The work-items of that effort that keep the device busy for a fraction of a millisecond.
[[nodiscard]] std::size_t items_per_wave(const DeviceInfo& device, Effort effort);

/// Launches a kernel that starts with TAKE_ITEM, over runs of work-groups. It sets the argument `range`, and the others
/// may be set at any time before a launch.
class ItemLauncher {
 public:
  /// `group_size` is for a kernel that needs its own.
  ItemLauncher(const KernelDevice& device, Kernel kernel, std::size_t items, Effort effort,
               std::optional<std::size_t> group_size = std::nullopt);

  [[nodiscard]] Phase phase(std::string name, Writes writes) const;
  [[nodiscard]] Pass pass(const std::string& name, Writes writes) const;

  void enqueue(cl_command_queue queue, const Slice& slice, std::string_view name) const;
  void enqueue_all(cl_command_queue queue) const { enqueue(queue, {.tiles = groups_.count}, ""); }
  void warm_up(cl_command_queue queue) const;

 private:
  Kernel kernel_;
  std::size_t items_;
  WorkGroups groups_;
  std::size_t groups_per_wave_;
};

}  // namespace substep::sim
