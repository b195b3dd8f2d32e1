#pragma once

#include "core/simulation_core.hpp"
#include "scene/draw_settings.hpp"

namespace substep::sim {

/// Writes the plane of a field that is drawn into each snapshot.
class FieldPacker {
 public:
  FieldPacker(const SimulationCore& core, const FieldView& view);

  /// For a view of the same field.
  void configure(const FieldView& view) const;
  [[nodiscard]] std::size_t bytes() const { return cells_ * snapshot::bytes_per_cell; }
  /// It writes from `offset` bytes into `target` on.
  void enqueue(cl_command_queue queue, cl_mem target, std::size_t offset) const {
    launch(queue, target, offset, cells_);
  }

 private:
  void launch(cl_command_queue queue, cl_mem target, std::size_t offset, std::size_t cells) const;

  const SimulationCore& core_;
  std::string array_;
  std::size_t cells_;  ///< In a plane.
  Kernel pack_;
};

/// What the window needs to know of that plane.
[[nodiscard]] DrawnField describe_plane(const FieldView& view, const Box& box);

}  // namespace substep::sim
