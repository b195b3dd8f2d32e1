#include "solvers/custom/kernel_range.hpp"

#include "core/particle_store.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::size_t cells_in_a_group = 256;
// A group is a few rows high, so that a stencil finds the rows above and below in its own cache. A CPU gains little
// from more than two, and its bands of rows are slow enough to need slicing finely.
constexpr std::size_t cpu_group_width = 128;
constexpr std::size_t gpu_group_width = 64;

// The part of [first, end) that whole groups cover, and the rest, which is launched as smaller ones.
struct Run {
  std::size_t first;
  std::size_t length;
  std::size_t group;
};
std::array<Run, 2> runs_of(std::size_t first, std::size_t end, std::size_t group) {
  const std::size_t rest = (end - first) % group;
  return {{{first, end - first - rest, group}, {end - rest, rest, rest}}};
}

}  // namespace

// Every function, qualifier and attribute of OpenCL C that has to do with work-groups has one of the first three words
// in its name. Assembly and other files could hold anything.
bool may_use_work_groups(std::string_view source) {
  return std::ranges::any_of(std::array{"local", "group", "barrier", "asm", "include", "##"},
                             [&](const char* word) { return source.find(word) != std::string_view::npos; });
}

KernelRange KernelRange::over_particles(const Kernel& kernel, const Signature& signature, const KernelDevice& device,
                                        std::size_t items) {
  const std::size_t required = signature.group[0];
  if (required != 0 && (ParticleStore::granule % required != 0 || signature.group[1] * signature.group[2] != 1)) {
    throw InputError(
        fmt::format("its required work-group size must be a power of two up to {}", ParticleStore::granule));
  }
  const std::size_t group = required != 0 ? required : std::min(largest_group(kernel, device), device.covering(1).size);
  return {1, {items, 1, 1}, {group, 1, 1}};
}

KernelRange KernelRange::over_cells(const Kernel& kernel, const Signature& signature, const KernelDevice& device,
                                    const FieldSize& size) {
  const Triple sides{size.x, size.y, size.z.value_or(1)};
  const cl_uint dimensions = size.z ? 3 : 2;
  if (const Triple& required = signature.group; required[0] != 0) {
    if (std::ranges::equal(sides, required, [](std::size_t side, std::size_t group) { return side % group == 0; })) {
      return {dimensions, sides, required};
    }
    throw InputError(fmt::format("its required work-group size of {} must divide the field's size of {}",
                                 fmt::join(required, " by "), fmt::join(sides, " by ")));
  }
  const std::size_t items = std::min(largest_group(kernel, device), cells_in_a_group);
  const std::size_t width = std::min({size.x, items, device.is_cpu() ? cpu_group_width : gpu_group_width});
  // A driver may allow wide groups, but only of one row.
  const std::size_t most_rows = retained<cl::Device>(device.info().id).getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(1);
  return {dimensions, sides, {width, std::min({size.y, items / width, most_rows}), 1}};
}

void KernelRange::offer_shapes(const Kernel& kernel, const KernelDevice& device) {
  static_assert(ParticleStore::granule % GroupChoice::particles_per_tile == 0);
  choice_ = dimensions_ == 1 ? GroupChoice::for_particles(kernel, device, size_[0])
                             : GroupChoice::for_cells(kernel, device, size_[0], size_[1] * size_[2]);
  if (!choice_) return;
  // A narrow field keeps its taller groups.
  if (dimensions_ > 1 && size_[0] < choice_->shape().width) return choice_.reset();
  tile_ = dimensions_ == 1 ? Triple{GroupChoice::particles_per_tile, 1, 1} : Triple{1, GroupChoice::rows_per_tile, 1};
}

std::size_t KernelRange::bands() const {
  return divide_up(size_[1], tile_[1]);
}

std::uint64_t KernelRange::tiles() const {
  return dimensions_ == 1 ? size_[0] / tile_[0] : bands() * (size_[2] / tile_[2]);
}

std::size_t KernelRange::items_per_tile() const {
  return dimensions_ == 1 ? tile_[0] : size_[0] * tile_[1] * tile_[2];
}

void KernelRange::launch(cl_command_queue queue, const Kernel& kernel, const Slice& slice) const {
  const std::size_t end = slice.first_tile + slice.tiles;
  if (dimensions_ == 1) {
    return launch_block(queue, kernel, {slice.first_tile * tile_[0], 0, 0}, {end * tile_[0], 1, 1}, slice.sampler);
  }
  // The rest of one layer of groups, then whole layers together, and then the start of another.
  for (std::size_t tile = slice.first_tile; tile < end;) {
    const std::size_t layer = tile / bands();
    const std::size_t band = tile % bands();
    const std::size_t layers = band == 0 ? std::max<std::size_t>((end - tile) / bands(), 1) : 1;
    const std::size_t taken = std::min(end - tile, bands() - band);
    launch_block(queue, kernel, {0, band * tile_[1], layer * tile_[2]},
                 {size_[0], std::min((band + taken) * tile_[1], size_[1]), (layer + layers) * tile_[2]}, slice.sampler);
    tile += taken * layers;
  }
}

void KernelRange::launch_block(cl_command_queue queue, const Kernel& kernel, Triple first, Triple end,
                               Sampler* sampler) const {
  const GroupShape shape = choice_ ? choice_->shape() : GroupShape{tile_[0], tile_[1]};
  for (const Run& rows : runs_of(first[1], end[1], shape.height)) {
    for (const Run& columns : runs_of(first[0], end[0], shape.width)) {
      const Triple offset{columns.first, rows.first, first[2]};
      const Triple items{columns.length, rows.length, end[2] - first[2]};
      const Triple group{columns.group, rows.group, tile_[2]};
      const double share = share_of(items[0] * items[1] * items[2], size_[0] * size_[1] * size_[2]);
      if (share == 0.0) continue;
      check(clEnqueueNDRangeKernel(queue, kernel.handle(), dimensions_, offset.data(), items.data(), group.data(), 0,
                                   nullptr, sample(sampler, kernel.name(), share)),
            "clEnqueueNDRangeKernel");
    }
  }
}

}  // namespace substep::sim
