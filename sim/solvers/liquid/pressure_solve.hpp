#pragma once

#include "parts/bodies.hpp"
#include "solvers/liquid/multigrid.hpp"

namespace substep::sim {

/// Finds the pressure, on the liquid and on the free bodies together. kernels/liquid/pressure.cl has the method.
///
/// Nothing is read back inside a step, so the iterations are a fixed number, and what they leave is recorded.
class PressureSolve {
 public:
  /// What the solves have left of the divergence, as a share of a cell's volume in each step.
  struct Record {
    double divergence = 0.0;
    double worst = 0.0;
    double unconverged_steps = 0.0;
  };
  /// How the kernels' potential relates to the pressure.
  struct Scales {
    double pascals = 0.0;
    double highest_guess = 0.0;
  };

  PressureSolve(SimulationCore& core, const CellGrid& grid, KernelSet& kernels, const Bodies& bodies,
                std::size_t iterations);

  void configure(const Scales& scales) const;

  /// From `faces` to `flow`.
  [[nodiscard]] Passes passes() const;
  /// Has the bodies report, with the last step's pressure on each.
  void enqueue_forces(cl_command_queue queue) const;

  [[nodiscard]] std::size_t iterations() const { return iterations_; }
  /// Empty until the first has arrived. May be called while steps run on another thread.
  [[nodiscard]] std::optional<Record> latest() const;

 private:
  [[nodiscard]] Launch impulse_sum(KernelSet& kernels, cl_mem potential, cl_uint stride, cl_ulong wanted) const;
  void start(cl_command_queue queue, Sampler* sampler) const;
  void iterate(cl_command_queue queue, cl_uint iteration, Sampler* sampler) const;
  void finish(cl_command_queue queue, Sampler* sampler) const;

  SimulationCore& core_;
  const CellGrid& grid_;
  const Bodies& bodies_;
  std::size_t iterations_;
  cl_mem pressure_;
  cl_mem potential_;
  std::array<cl_mem, 2> directions_;  ///< Each iteration writes one from the other.
  cl_mem product_parts_;
  Multigrid multigrid_;
  Launch build_stencils_;
  Launch start_;
  Launch choose_direction_;
  Launch advance_;
  Launch apply_;
  Launch guess_impulses_;
  Launch direction_impulses_;
  Launch solved_impulses_;
  Launch force_impulses_;
  std::unique_ptr<Readback> record_;
};

}  // namespace substep::sim
