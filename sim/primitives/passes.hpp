#pragma once

#include "solver/workbench.hpp"

#include <substep/workload.hpp>

namespace substep::sim {

/// A phase of a step, with the way to enqueue a slice of it.
struct Pass {
  Phase phase;
  std::function<void(cl_command_queue, const Slice&)> enqueue;
  /// Launches its kernels to no effect, since some drivers compile a kernel at its first launch.
  std::function<void(cl_command_queue)> rehearse;
};
using Passes = std::vector<Pass>;

/// How much a work-item does, which sets how finely a launch can be sliced.
enum class Effort { light, heavy };

/// Launches a kernel that starts with TAKE_ITEM, over runs of work-groups.
class ItemLauncher {
 public:
  ItemLauncher(const Workbench& bench, cl::Kernel kernel, std::size_t items, Effort effort);

  [[nodiscard]] Phase phase(std::string name, bool scratch_only) const;
  void enqueue(cl_command_queue queue, const Slice& slice, std::string_view name);
  void enqueue_all(cl_command_queue queue) { enqueue(queue, {.tiles = shape_.groups}, ""); }
  void rehearse(cl_command_queue queue);

 private:
  cl::Kernel kernel_;
  std::size_t items_;
  LaunchShape shape_;
  std::size_t groups_per_wave_;
};

/// Its kernel's other arguments may be set at any time before a launch.
[[nodiscard]] Pass item_pass(const std::string& name, const ItemLauncher& launcher, bool scratch_only = true);

[[nodiscard]] std::vector<Phase> phases_of(const Passes& passes);
void rehearse_all(const Passes& passes, const Workbench& bench);

/// Sets consecutive arguments from `first` on, and returns the index after them.
template <typename... Arguments>
cl_uint set_arguments_from(cl::Kernel& kernel, cl_uint first, const Arguments&... arguments) {
  (kernel.setArg(first++, arguments), ...);
  return first;
}

}  // namespace substep::sim
