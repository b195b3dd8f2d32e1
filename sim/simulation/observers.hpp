#pragma once

#include "simulation/field_packer.hpp"
#include "simulation/metrics.hpp"
#include "simulation/particle_probe.hpp"

#include <mutex>

namespace substep::sim {

/// All that looks at a simulation between its steps, and changes nothing: snapshots, figures and one particle's values.
class Observers {
 public:
  /// Throws InputError for a metric of something that is not there.
  Observers(SimulationCore& core, Solver& solver, const Scene& scene, bool has_absent);

  /// Launches their kernels once, since some drivers compile a kernel at its first launch. The store must be loaded.
  void warm_up(cl_command_queue queue) const;
  /// Follows the draw.* parameters.
  void configure(const Parameters& parameters) const;
  /// Needs the steps at rest. The figures that have arrived so far are of another state.
  void forget();

  [[nodiscard]] std::size_t snapshot_bytes() const;
  void enqueue_snapshot(cl_command_queue queue, cl_mem target) const;
  /// Enqueues the figures, and returns the readbacks to refresh. What is looked at only now and then is too, if `all`.
  [[nodiscard]] std::vector<Readback*> observe(cl_command_queue queue, bool all);
  [[nodiscard]] ParticleProbe& probe() { return probe_; }

  // These may be called while steps run on another thread.
  /// Its step is `otherwise` if there is nothing to measure.
  [[nodiscard]] std::optional<Measurement> latest(std::uint64_t otherwise) const;
  /// A sentence for each field that holds a value which is not finite.
  [[nodiscard]] std::vector<std::string> shortcomings() const;

 private:
  using SharedCopy = std::shared_ptr<const Readback::Copy>;
  /// Null unless it has arrived since forget().
  [[nodiscard]] SharedCopy fresh_copy(Readback* readback) const;

  SimulationCore& core_;
  Solver& solver_;
  std::vector<FieldSpec> fields_;
  std::optional<FieldPacker> field_packer_;
  std::optional<Metrics> metrics_;
  std::optional<Metrics> field_watch_;
  Instant next_field_watch_;
  ParticleProbe probe_;
  std::atomic<Readback*> diagnostics_ = nullptr;  ///< The solver's.
  std::atomic<bool> has_observed_ = false;
  mutable std::mutex stale_mutex_;
  std::vector<SharedCopy> stale_;
};

}  // namespace substep::sim
