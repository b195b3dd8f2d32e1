#pragma once

#include "core/simulation_core.hpp"
#include "scene/newton_settings.hpp"

#include <atomic>

namespace substep::sim {

/// Follows energy and momentum. A solver fills samples(); the sums reach the host without blocking.
class Conservation {
 public:
  explicit Conservation(SimulationCore& core);

  /// A real4 for each body: its velocity, and the sum of the others' masses over their distances.
  [[nodiscard]] cl_mem samples() const { return samples_; }

  /// Forgets the sums, since the parameters or the state have been changed. If the state is a checkpoint's that has a
  /// baseline under the same law, it keeps that one, and returns the `phase` that came with it.
  [[nodiscard]] std::optional<std::uint64_t> restart(const NewtonSettings& newton, const StepBoundary& at);
  /// Sums the samples, as the state that drift is measured from. `phase` is a small number for a checkpoint to keep.
  void enqueue_baseline(cl_command_queue queue, std::uint64_t phase = 0) const;
  void enqueue_latest(cl_command_queue queue) const { enqueue_sum(queue, rows_); }

  [[nodiscard]] Readback* readback() const { return readback_.get(); }
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;

 private:
  void enqueue_sum(cl_command_queue queue, cl_uint first_row) const;
  [[nodiscard]] std::size_t baseline_bytes() const;
  [[nodiscard]] std::vector<std::byte> terms(std::uint64_t phase) const;

  const KernelDevice& device_;
  cl_uint rows_;
  double mass_unit_;
  std::atomic<double> constant_ = 1.0;
  double softening_ = 0.0;
  cl_mem samples_;
  cl_mem kept_;    ///< In the store: the baseline's rows, and then four reals that say what they were summed under.
  cl_mem totals_;  ///< The baseline's rows, and then the latest.
  Kernel sum_;
  std::unique_ptr<Readback> readback_;
};

}  // namespace substep::sim
