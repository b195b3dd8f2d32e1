#include "primitives/passes.hpp"

namespace substep::sim {
namespace {

std::size_t items_per_wave(const DeviceInfo& device, Effort effort) {
  const std::size_t heavy = device.kind == DeviceKind::cpu ? 256 : 1024;
  return device.compute_units * heavy * (effort == Effort::light ? 32 : 1);
}

}  // namespace

ItemLauncher::ItemLauncher(const Workbench& bench, cl::Kernel kernel, std::size_t items, Effort effort)
    : kernel_(std::move(kernel)),
      items_(items),
      shape_(bench.covering(items)),
      groups_per_wave_(items_per_wave(bench.device(), effort) / shape_.group_size) {}

Phase ItemLauncher::phase(std::string name, bool scratch_only) const {
  return {.name = std::move(name),
          .tiles = shape_.groups,
          .tiles_per_wave = groups_per_wave_,
          .scratch_only = scratch_only};
}

void ItemLauncher::enqueue(cl_command_queue queue, const Slice& slice, std::string_view name) {
  kernel_.setArg(0,
                 cl_uint2{{static_cast<cl_uint>(slice.first_tile * shape_.group_size), static_cast<cl_uint>(items_)}});
  launch(queue, kernel_, {.groups = slice.tiles, .group_size = shape_.group_size},
         sample(slice.sampler, name, share_of(slice.tiles, shape_.groups)));
}

// PoCL compiles apart for small and large launches.
void ItemLauncher::rehearse(cl_command_queue queue) {
  kernel_.setArg(0, cl_uint2{});
  launch(queue, kernel_, {.groups = 1, .group_size = shape_.group_size});
  launch(queue, kernel_, shape_);
}

Pass item_pass(const std::string& name, const ItemLauncher& launcher, bool scratch_only) {
  const auto shared = std::make_shared<ItemLauncher>(launcher);
  return {
      .phase = launcher.phase(name, scratch_only),
      .enqueue = [shared, name](cl_command_queue queue, const Slice& slice) { shared->enqueue(queue, slice, name); },
      .rehearse = [shared](cl_command_queue queue) { shared->rehearse(queue); }};
}

std::vector<Phase> phases_of(const Passes& passes) {
  std::vector<Phase> phases;
  phases.reserve(passes.size());
  for (const Pass& pass : passes) phases.push_back(pass.phase);
  return phases;
}

void rehearse_all(const Passes& passes, const Workbench& bench) {
  for (const Pass& pass : passes) pass.rehearse(bench.side_queue()());
  bench.side_queue().finish();
}

}  // namespace substep::sim
