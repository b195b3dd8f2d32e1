#pragma once

#include "core/particle_store.hpp"

#include <substep/readback.hpp>
#include <substep/sim/solver.hpp>

namespace substep::sim {

/// kernels/common/faults.cl has the device's side.
struct Fault {
  FaultKind kind = FaultKind::not_finite;
  std::uint32_t particle = 0;  ///< The lowest id that has it.
  std::uint64_t step = 0;      ///< By which it had happened, as the Pacer counts.
};

/// Brings the faults that kernels raise to the host, and itself looks for values that are not finite.
class Watchdog {
 public:
  /// `program` holds common/watch.cl.
  Watchdog(KernelDevice& device, const ParticleStore& store, const Program& program);

  /// Where kernels raise faults.
  [[nodiscard]] cl_mem faults() const { return faults_; }

  /// Forgets all faults. Needs the steps at rest.
  void clear();
  /// Enqueues a look at the state, and returns the readback to refresh; or null, if the last look was moments ago.
  [[nodiscard]] Readback* enqueue_look();
  /// What has reached the host so far. May be called while steps run on another thread.
  [[nodiscard]] std::optional<Fault> latest() const;
  /// Looks now, and waits for the answer.
  [[nodiscard]] std::optional<Fault> check(std::uint64_t step) const;

 private:
  void launch(cl_command_queue queue, cl_uint count) const;

  const KernelDevice& device_;
  const ParticleStore& store_;
  cl_mem faults_;
  Kernel watch_;
  std::unique_ptr<Readback> readback_;
  Instant next_look_;
};

}  // namespace substep::sim
