#include "core/passes.hpp"

#include "core/arithmetic.hpp"

namespace substep::sim {

// A GPU's compute unit holds about 1,024 work-items at once. A CPU's core takes them in turn.
std::size_t items_per_wave(const DeviceInfo& device, Effort effort) {
  constexpr std::size_t light_per_heavy = 32;  // About as many as a particle has neighbours.
  const std::size_t heavy = device.kind == DeviceKind::cpu ? 256 : 1024;
  return device.compute_units * heavy * (effort == Effort::light ? light_per_heavy : 1);
}

ItemLauncher::ItemLauncher(const KernelDevice& device, Kernel kernel, std::size_t items, Effort effort,
                           std::optional<std::size_t> group_size)
    : kernel_(std::move(kernel)),
      items_(items),
      groups_(group_size ? WorkGroups{divide_up(items, *group_size), *group_size} : device.covering(items)),
      groups_per_wave_(items_per_wave(device.info(), effort) / groups_.size) {}

Phase ItemLauncher::phase(std::string name, Writes writes) const {
  return {.name = std::move(name),
          .tiles = groups_.count,
          .tiles_per_wave = groups_per_wave_,
          .scratch_only = writes == Writes::scratch};
}

Pass ItemLauncher::pass(const std::string& name, Writes writes) const {
  return {
      .phase = phase(name, writes),
      .enqueue = [self = *this, name](cl_command_queue queue, const Slice& slice) { self.enqueue(queue, slice, name); },
      .warm_up = [self = *this](cl_command_queue queue) { self.warm_up(queue); }};
}

void ItemLauncher::enqueue(cl_command_queue queue, const Slice& slice, std::string_view name) const {
  const cl_uint2 range{{static_cast<cl_uint>(slice.first_tile * groups_.size), static_cast<cl_uint>(items_)}};
  kernel_.set({{"range", unconverted(range)}});
  kernel_.launch(queue, {.count = slice.tiles, .size = groups_.size},
                 sample(slice.sampler, name, share_of(slice.tiles, groups_.count)));
}

// PoCL compiles a kernel once for small launches and again for large ones.
void ItemLauncher::warm_up(cl_command_queue queue) const {
  kernel_.set({{"range", unconverted(cl_uint2{})}});
  kernel_.launch(queue, {.count = 1, .size = groups_.size});
  kernel_.launch(queue, groups_);
}

Pass before_each_launch(std::function<void(cl_command_queue, const Slice&)> prepare, Pass pass) {
  if (pass.warm_up) {
    pass.warm_up = [prepare, warm_up = std::move(pass.warm_up)](cl_command_queue queue) {
      prepare(queue, {});
      warm_up(queue);
    };
  }
  pass.enqueue = [prepare = std::move(prepare), enqueue = std::move(pass.enqueue)](cl_command_queue queue,
                                                                                   const Slice& slice) {
    prepare(queue, slice);
    enqueue(queue, slice);
  };
  return pass;
}

}  // namespace substep::sim
