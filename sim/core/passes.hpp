#pragma once

#include "core/group_choice.hpp"
#include "core/kernel_device.hpp"

#include <substep/sim/kernel.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace substep::sim {

/// The work-items of that effort that keep the device busy for a fraction of a millisecond.
[[nodiscard]] std::size_t items_per_wave(const DeviceInfo& device, Effort effort);

/// Launches a kernel that starts with TAKE_ITEM, over runs of tiles. It sets the argument `range`, and the others
/// may be set at any time before a launch.
class ItemLauncher {
 public:
  /// With no `group_size`, the kernel must give the same result for any, and the fastest may be chosen later.
  ItemLauncher(const KernelDevice& device, Kernel kernel, std::size_t items, Effort effort,
               std::optional<std::size_t> group_size = std::nullopt);

  [[nodiscard]] Phase phase(std::string name, Writes writes) const;
  [[nodiscard]] Pass pass(const std::string& name, Writes writes) const;

  void enqueue(cl_command_queue queue, const Slice& slice, std::string_view name) const;
  void enqueue_all(cl_command_queue queue) const { enqueue(queue, {.tiles = tiles_}, ""); }
  void warm_up(cl_command_queue queue) const;

 private:
  [[nodiscard]] WorkGroups groups_for(std::size_t tiles) const;

  Kernel kernel_;
  std::size_t items_;
  std::shared_ptr<GroupChoice> choice_;  ///< Without one, a tile is a work-group.
  std::size_t items_per_tile_;
  std::size_t tiles_;
  std::size_t tiles_per_wave_;
};

}  // namespace substep::sim
