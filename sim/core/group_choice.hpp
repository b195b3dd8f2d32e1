#pragma once

#include "core/kernel_device.hpp"

#include <memory>
#include <vector>

namespace substep::sim {

struct GroupShape {
  std::size_t width = 1;
  std::size_t height = 1;
};

/// The shapes of work-group that a pass may be launched with. None of them changes what it computes, or its tiles.
struct GroupChoice {
  /// A tile of a pass over particles that has a choice. It is a whole number of groups of each shape.
  static constexpr std::size_t particles_per_tile = 256;
  /// The same for a pass over a field.
  static constexpr std::size_t rows_per_tile = 4;

  // Both are null where there is nothing to gain: on a CPU, whose driver would compile the kernel again for each shape,
  // and for so few items that the launch is most of the cost.
  [[nodiscard]] static std::shared_ptr<GroupChoice> for_particles(const Kernel& kernel, const KernelDevice& device,
                                                                  std::size_t items);
  [[nodiscard]] static std::shared_ptr<GroupChoice> for_cells(const Kernel& kernel, const KernelDevice& device,
                                                              std::size_t columns, std::size_t rows);

  [[nodiscard]] GroupShape shape() const { return shapes.at(chosen); }

  std::vector<GroupShape> shapes;  ///< The first is the usual one.
  std::size_t chosen = 0;          ///< Changed only while no steps run.
};

/// The largest power of two that the device allows as a work-group of this kernel.
[[nodiscard]] std::size_t largest_group(const Kernel& kernel, const KernelDevice& device);

}  // namespace substep::sim
