#include "solvers/liquid/multigrid.hpp"

#include <fmt/format.h>

namespace substep::sim {
namespace {

constexpr std::size_t coarsest_cells = 8;
// From this size down, one work-group does a level sooner than two launches of its own would.
constexpr std::size_t small_level_cells = 4096;
constexpr std::size_t small_levels_group = 512;

// A wet cell at the edge of a coarse level reads past it, with a coupling of 0. So a plane of zeros lies on either
// side.
std::vector<cl_int4> level_sizes(const cl_int4& finest) {
  std::vector<cl_int4> sizes{finest};
  while (sizes.size() < 2 || cells_in(sizes.back()) > coarsest_cells) {
    const auto& [x, y, z, first] = sizes.back().s;
    sizes.push_back({{(x + 1) / 2, (y + 1) / 2, (z + 1) / 2, first + x * y * (z + 2)}});
  }
  return sizes;
}

}  // namespace

Multigrid::Multigrid(SimulationCore& core, const CellGrid& grid, KernelSet& kernels, cl_mem product_parts) {
  const std::vector<cl_int4> sizes = level_sizes(grid.size);
  const std::size_t cells = static_cast<std::size_t>(sizes.back().s[3]) + 3 * coarsest_cells;
  const auto all_levels = [&](std::size_t reals) {
    return core.store.add_derived_bytes(cells * reals * core.device.real_bytes());
  };
  cl_mem residuals = all_levels(2);
  cl_mem results = all_levels(2);
  cl_mem size_list = core.device.allocate_bytes(sizes.size() * sizeof(cl_int4));
  for (std::size_t level = 0; level < sizes.size(); ++level) {
    enqueue_fill(core.device.setup_queue(), size_list, unconverted(sizes[level]), level * sizeof(cl_int4),
                 sizeof(cl_int4));
  }
  kernels.share({{"stencils", all_levels(4)},
                 {"leaks", all_levels(1)},
                 {"residuals", residuals},
                 {"coarse_residuals", residuals},
                 {"results", results},
                 {"correction", results},
                 {"sizes", size_list},
                 {"last", static_cast<cl_uint>(sizes.size() - 1)}});

  std::vector<Launch> up;
  std::size_t level = 0;
  for (; level == 0 || cells_in(sizes[level]) > small_level_cells; ++level) {
    const Argument size{"size", unconverted(sizes[level])};
    const Argument coarse{"coarse", unconverted(sizes[level + 1])};
    const Argument no_list{"tiles", cl_mem{}};
    const auto tiles_along = [&](int axis) {
      return static_cast<std::size_t>(divide_up(sizes[level].s[axis], CellGrid::tile));
    };
    const WorkGroups groups{.count = std::min(tiles_along(0) * tiles_along(1) * tiles_along(2), grid.groups.count),
                            .size = grid.groups.size};
    const auto named = [&](const char* what) { return fmt::format("{} level {}", what, level); };
    coarsening_.push_back(
        {kernels.add("coarsen", {size, coarse}), core.device.covering(cells_in(sizes[level + 1])), named("coarsen")});
    cycle_.push_back(
        {level == 0 ? kernels.add("sweep_down", {coarse}) : kernels.add("sweep_down", {size, coarse, no_list}), groups,
         named("down")});
    up.push_back({level == 0 ? kernels.add("sweep_up", {coarse, {"parts", product_parts}})
                             : kernels.add("sweep_up", {size, coarse, no_list, {"parts", cl_mem{}}}),
                  groups, named("up")});
  }
  const WorkGroups one{.count = 1,
                       .size = core.device.is_cpu() ? 1 : group_up_to(small_levels_group, core.device.info())};
  const Argument first{"first", static_cast<cl_uint>(level)};
  coarsening_.push_back({kernels.add("coarsen_small_levels", {first}), one, "coarsen small levels"});
  cycle_.push_back({kernels.add("sweep_small_levels", {first}), one, "small levels"});
  cycle_.insert(cycle_.end(), up.rbegin(), up.rend());
}

void Multigrid::enqueue_coarsening(cl_command_queue queue, Sampler* sampler) const {
  for (const Launch& launch : coarsening_) launch(queue, sampler);
}

void Multigrid::enqueue_cycle(cl_command_queue queue, Sampler* sampler, double steps) const {
  for (const Launch& launch : cycle_) launch(queue, sampler, steps);
}

}  // namespace substep::sim
