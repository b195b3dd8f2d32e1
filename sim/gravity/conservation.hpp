#pragma once

#include "solver/particle_store.hpp"
#include "solver/solver.hpp"

#include <substep/readback.hpp>

#include <atomic>

namespace substep::sim {

/// Follows energy and momentum. A solver fills samples(); the sums reach the host without blocking.
class Conservation {
 public:
  explicit Conservation(const ParticleStore& store);

  /// A real4 for each body: its velocity, and the sum of the others' masses over their distances.
  [[nodiscard]] const cl::Buffer& samples() const { return samples_; }

  /// Forgets the sums, since the parameters or the state have been changed.
  void restart(double gravitational_constant);
  /// Sums the samples, as the state that drift is measured from.
  void enqueue_baseline() { enqueue_sum(0); }
  void enqueue_latest() { enqueue_sum(rows_); }

  /// Launches its kernel to no effect, since some drivers compile a kernel at its first launch.
  void rehearse();

  [[nodiscard]] Readback* readback() { return &readback_; }
  [[nodiscard]] std::vector<Diagnostic> diagnostics();

 private:
  void enqueue_sum(cl_uint first_row);

  const ParticleStore& store_;
  cl_uint rows_;
  double mass_unit_;
  std::atomic<double> constant_ = 1.0;
  cl::Buffer samples_;
  cl::Buffer totals_;
  cl::Kernel sum_;
  Readback readback_;
};

}  // namespace substep::sim
