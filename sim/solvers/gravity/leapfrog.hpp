#pragma once

#include "scene/newton_settings.hpp"
#include "solvers/gravity/conservation.hpp"

namespace substep::sim {

/// The integrator: drift, kick, drift. Forces are taken at the midpoints, half a step ahead of the state, which it
/// carries from step to step. It measures the energy in some steps.
class Leapfrog {
 public:
  /// There is room for `padded_count` midpoints. Those past the bodies have no mass.
  Leapfrog(SimulationCore& core, std::uint32_t padded_count);

  /// Works the midpoints out afresh from the state, and starts to measure drift from there, unless a checkpoint
  /// has an earlier start.
  void configure(const NewtonSettings& newton, const StepBoundary& at);
  /// Only the first half of that.
  void enqueue_midpoints(cl_command_queue queue) const;

  /// A real4 each: x, y, z and mass.
  [[nodiscard]] cl_mem midpoints() const { return midpoints_; }
  /// The potential costs a few more instructions a pair, so only some steps sum it.
  [[nodiscard]] bool measuring(std::uint64_t step) const {
    return step == first_step_ || step % measure_every_ == phase_;
  }

  /// The last pass of a step. `forces` is `lanes` arrays of `padded_count` real4s, which add up to the pull on each
  /// midpoint, with the potential in w.
  [[nodiscard]] Pass integration_pass(cl_mem forces, std::uint32_t lanes);
  /// A kernel that integrates by itself fills these in a measuring step, and end_step() follows it.
  [[nodiscard]] cl_mem samples() const { return conservation_.samples(); }
  void end_step(cl_command_queue queue, std::uint64_t step);

  [[nodiscard]] Readback* enqueue_diagnostics(cl_command_queue queue);
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const { return conservation_.diagnostics(); }

 private:
  const SimulationCore& core_;
  std::uint32_t padded_count_;
  std::uint64_t measure_every_;
  cl_mem midpoints_;
  Conservation conservation_;
  Program program_;
  Kernel find_midpoints_;
  Kernel integrate_;
  std::uint64_t first_step_ = 0;  ///< Since configure().
  std::uint64_t phase_ = 0;       ///< Of the steps that measure, within `measure_every_`.
  bool has_baseline_ = false;
  bool has_new_samples_ = false;
};

}  // namespace substep::sim
