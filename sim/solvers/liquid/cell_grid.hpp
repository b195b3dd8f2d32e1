#pragma once

#include "core/kernel_set.hpp"
#include "core/simulation_core.hpp"

namespace substep::sim {

/// Of a grid whose x, y and z are its sides.
[[nodiscard]] inline std::size_t cells_in(const cl_int4& size) {
  const int cells = size.s[0] * size.s[1] * size.s[2];
  return static_cast<std::size_t>(cells);
}

/// How the liquid's tank is divided. kernels/liquid/grid.cl describes the grid and its tiles.
struct CellGrid {
  static constexpr int tile = 8;
  /// In particle spacings. With fewer than 8 particles a cell, gaps open among them.
  static constexpr double cell_side = 2.0;
  /// The grid's arrays, over all of the multigrid's levels.
  static constexpr std::size_t reals_per_cell = 34;
  static constexpr std::size_t words_per_cell = 10;

  /// Throws InputError if the device cannot hold it.
  CellGrid(const KernelDevice& device, const Box& tank, double particle_spacing);

  [[nodiscard]] std::size_t cell_count() const { return cells_in(size); }
  [[nodiscard]] std::size_t tile_count() const { return cell_count() / (std::size_t{tile} * tile * tile); }

  glm::dvec3 cells{};  ///< In the tank, along each axis.
  glm::dvec3 cell{};   ///< Its sides.
  double mean_side = 0.0;
  cl_int4 size{};  ///< With the padding, in whole tiles. Its w is where the finest level starts.
  /// Work-groups that share out the active tiles.
  WorkGroups groups;
};

/// A kernel, and how to launch it.
struct Launch {
  Kernel kernel;
  WorkGroups groups;
  std::string name;  ///< In timings.

  /// `steps` is how much of a step's work of that name it does.
  void operator()(cl_command_queue queue, Sampler* sampler, double steps = 1.0) const {
    kernel.launch(queue, groups, sample(sampler, name, steps));
  }
};

}  // namespace substep::sim
