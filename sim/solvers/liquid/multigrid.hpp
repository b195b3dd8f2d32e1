#pragma once

#include "solvers/liquid/cell_grid.hpp"

namespace substep::sim {

/// The pressure solve's preconditioner. kernels/liquid/multigrid.cl has the method.
///
/// It shares `stencils`, `leaks`, `residuals` and `results` with the other kernels, which fill the finest level.
class Multigrid {
 public:
  Multigrid(SimulationCore& core, const CellGrid& grid, KernelSet& kernels, cl_mem product_parts);

  /// Makes the coarser levels' stencils from the finest's.
  void enqueue_coarsening(cl_command_queue queue, Sampler* sampler) const;
  /// From `residuals` to `results`. `steps` is its share of a step's cycles.
  void enqueue_cycle(cl_command_queue queue, Sampler* sampler, double steps) const;

 private:
  std::vector<Launch> coarsening_;
  std::vector<Launch> cycle_;
};

}  // namespace substep::sim
