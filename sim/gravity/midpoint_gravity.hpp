#pragma once

#include "gravity/conservation.hpp"
#include "gravity/gravity.hpp"
#include "primitives/passes.hpp"

#include <array>

namespace substep::sim {

/// Two kernels of gravity/variants.cl. Both sum the same forces, and `measure` the potential too.
struct ForceKernels {
  void choose(const cl::Program& program, bool softened) {
    force = cl::Kernel(program, softened ? "force_softened" : "force_bare");
    measure = cl::Kernel(program, softened ? "measure_softened" : "measure_bare");
  }
  [[nodiscard]] std::array<cl::Kernel*, 2> both() { return {&force, &measure}; }

  cl::Kernel force;
  cl::Kernel measure;
};

/// Leapfrog that carries the midpoints from step to step, and measures the energy in some steps.
class MidpointGravity : public GravitySolver {
 public:
  [[nodiscard]] std::vector<Phase> phases() const final { return phases_of(passes); }
  void enqueue(cl_command_queue queue, const Slice& slice) final { passes[slice.phase].enqueue(queue, slice); }
  bool rehearse() final;
  [[nodiscard]] std::vector<Diagnostic> diagnostics() final { return conservation_.diagnostics(); }

 protected:
  MidpointGravity(ParticleStore& store, std::uint32_t padded_count);

  /// Called when `midpoint` has been worked out afresh from the state.
  virtual void prepare_steps(const Parameters& parameters) = 0;
  /// Whether the faster kernels will do. A body's pull on itself is zero times mass over softening cubed, and they need
  /// that to be finite.
  [[nodiscard]] bool softened(const Parameters& parameters) const;
  /// A little short of the largest real.
  [[nodiscard]] double large_real() const { return store().real().is_double() ? 1e300 : 1e37; }

  /// The potential costs a few more instructions a pair, so only some steps sum it, and fill samples().
  [[nodiscard]] bool measuring(std::uint64_t step) const { return (step - baseline_step_) % measure_every_ == 0; }
  [[nodiscard]] const cl::Buffer& samples() const { return conservation_.samples(); }
  /// Follows the last launch of every step.
  void end_step(std::uint64_t step);

  const cl::Program integration;  ///< Of gravity/integrate.cl.
  cl::Buffer midpoint;
  Passes passes;

 private:
  void on_prepare(const Parameters& parameters, std::uint64_t step) final;
  [[nodiscard]] Readback* measure(cl_command_queue queue) final;

  std::uint32_t padded_count_;
  std::uint64_t measure_every_;
  Conservation conservation_;
  cl::Kernel find_midpoints_;
  std::uint64_t baseline_step_ = 0;
  bool unsummed_ = false;
};

}  // namespace substep::sim
