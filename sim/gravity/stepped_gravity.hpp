#pragma once

#include "gravity/conservation.hpp"
#include "gravity/gravity.hpp"
#include "primitives/passes.hpp"

namespace substep::sim {

/// Leapfrog in several launches a step, around any way to sum the forces at the midpoints.
class SteppedGravity : public GravitySolver {
 public:
  [[nodiscard]] std::vector<Phase> phases() const final { return phases_of(passes); }
  void enqueue(cl_command_queue queue, const Slice& slice) final { passes[slice.phase].enqueue(queue, slice); }
  bool rehearse() final;
  [[nodiscard]] std::vector<Diagnostic> diagnostics() final { return conservation_.diagnostics(); }

 protected:
  /// The forces are the sum of `lanes` arrays of `padded_count` real4s, with the potential in w.
  SteppedGravity(ParticleStore& store, std::uint32_t padded_count, std::uint32_t lanes);

  virtual void prepare_forces(const Parameters& parameters) = 0;
  /// The potential costs a few more instructions a pair, so only some steps sum it.
  [[nodiscard]] bool measuring(std::uint64_t step) const { return (step - baseline_step_) % measure_every_ == 0; }

  cl::Buffer midpoint;
  cl::Buffer sums;
  Passes passes;  ///< Put those of the forces before the one that is there.

 private:
  void on_prepare(const Parameters& parameters, std::uint64_t step) final;
  [[nodiscard]] Readback* measure(cl_command_queue queue) final;

  std::uint32_t padded_count_;
  std::uint64_t measure_every_;
  Conservation conservation_;
  cl::Kernel find_midpoints_;
  cl::Kernel integrate_;
  std::uint64_t baseline_step_ = 0;
  bool unsummed_ = false;
};

}  // namespace substep::sim
