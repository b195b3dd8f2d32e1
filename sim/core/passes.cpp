#include "core/passes.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>

namespace substep::sim {

// A CPU's core takes its work-items in turn.
std::size_t items_per_wave(const DeviceInfo& device, Effort effort) {
  constexpr std::size_t light_per_heavy = 32;  // About as many as a particle has neighbours.
  const std::size_t heavy =
      device.kind == DeviceKind::cpu ? std::size_t{256} * device.compute_units : items_at_once(device);
  return heavy * (effort == Effort::light ? light_per_heavy : 1);
}

ItemLauncher::ItemLauncher(const KernelDevice& device, Kernel kernel, std::size_t items, Effort effort,
                           std::optional<std::size_t> group_size)
    : kernel_(std::move(kernel)),
      items_(items),
      choice_(group_size ? nullptr : GroupChoice::for_particles(kernel_, device, items)),
      items_per_tile_(choice_ ? GroupChoice::particles_per_tile : group_size.value_or(device.covering(items).size)),
      tiles_(std::max<std::size_t>(divide_up(items, items_per_tile_), 1)),
      tiles_per_wave_(divide_up(items_per_wave(device.info(), effort), items_per_tile_)) {}

WorkGroups ItemLauncher::groups_for(std::size_t tiles) const {
  const std::size_t size = choice_ ? choice_->shape().width : items_per_tile_;
  return {.count = tiles * (items_per_tile_ / size), .size = size};
}

Phase ItemLauncher::phase(std::string name, Writes writes) const {
  return {.name = std::move(name),
          .tiles = tiles_,
          .tiles_per_wave = tiles_per_wave_,
          .scratch_only = writes == Writes::scratch};
}

Pass ItemLauncher::pass(const std::string& name, Writes writes) const {
  return {
      .phase = phase(name, writes),
      .enqueue = [self = *this, name](cl_command_queue queue, const Slice& slice) { self.enqueue(queue, slice, name); },
      .warm_up = [self = *this](cl_command_queue queue) { self.warm_up(queue); },
      .group_choice = choice_};
}

void ItemLauncher::enqueue(cl_command_queue queue, const Slice& slice, std::string_view name) const {
  const cl_uint2 range{{static_cast<cl_uint>(slice.first_tile * items_per_tile_), static_cast<cl_uint>(items_)}};
  kernel_.set({{"range", unconverted(range)}});
  kernel_.launch(queue, groups_for(slice.tiles), sample(slice.sampler, name, share_of(slice.tiles, tiles_)));
}

// PoCL compiles a kernel once for small launches and again for large ones.
void ItemLauncher::warm_up(cl_command_queue queue) const {
  kernel_.set({{"range", unconverted(cl_uint2{})}});
  kernel_.launch(queue, groups_for(1));
  kernel_.launch(queue, groups_for(tiles_));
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
