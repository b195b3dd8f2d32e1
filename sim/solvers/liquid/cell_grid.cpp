#include "solvers/liquid/cell_grid.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

namespace substep::sim {
namespace {

// Seven planes of this many can be indexed by an int, and a float places a particle within a side of this many.
constexpr double most_grid_cells = 1U << 28U;
constexpr double most_cells_across = 4000.0;

WorkGroups tile_groups(const KernelDevice& device, std::size_t tiles) {
  constexpr std::size_t gpu_group = 256;
  // On a GPU, as many as can be resident at once. On a CPU, enough for the cores to even out their work.
  constexpr std::size_t groups_per_unit = 8;
  return {.count = std::min(tiles, groups_per_unit * multiprocessors(device.info())),
          .size = device.is_cpu() ? 1 : group_up_to(gpu_group, device.info())};
}

}  // namespace

CellGrid::CellGrid(const KernelDevice& device, const Box& tank, double particle_spacing)
    : cells(glm::max(glm::round(tank.size() / (cell_side * particle_spacing)), 2.0)),
      cell(tank.size() / cells),
      mean_side(std::cbrt(product_of(cell))) {
  const glm::dvec3 padded = glm::ceil((cells + 2.0) / double{tile}) * double{tile};
  const auto cell_bytes = static_cast<double>(reals_per_cell * device.real_bytes() + words_per_cell * sizeof(cl_uint));
  // Half of the memory is left for the particles. The largest buffer has 8 reals for each cell.
  const double limit = std::min({static_cast<double>(device.info().memory_bytes) / 2.0 / cell_bytes,
                                 share_of(device.info().max_buffer_bytes, 8 * device.real_bytes()), most_grid_cells});
  if (product_of(padded) > limit || largest_of(cells) > most_cells_across) {
    throw InputError(
        fmt::format("particles {:.3g} m apart need a grid of {:.0f} x {:.0f} x {:.0f} cells over the tank, and the "
                    "limit on {} is {} "
                    "cells, with {:.0f} along a side; use fewer particles, or a tank that fits the liquid more closely",
                    particle_spacing, cells.x, cells.y, cells.z, device.info().name,
                    with_commas(static_cast<std::uint64_t>(limit)), most_cells_across));
  }
  const glm::ivec3 whole(padded);
  size = {{whole.x, whole.y, whole.z, 0}};
  groups = tile_groups(device, tile_count());
}

}  // namespace substep::sim
