#pragma once

#include "solver/particle_store.hpp"

#include <substep/readback.hpp>

namespace substep::sim {

/// Why a simulation cannot go on. kernels/common/faults.cl has the device's side.
struct Fault {
  enum class Kind { not_finite, too_fast, crowded, too_many_contacts };

  Kind kind = Kind::not_finite;
  std::uint32_t particle = 0;  ///< The lowest id that has it.
  std::uint64_t step = 0;      ///< By which it had happened, as the Pacer counts.
};

/// Brings the faults that kernels raise to the host, and itself looks for values that are not finite.
class Watchdog {
 public:
  /// `program` holds common/watch.cl.
  Watchdog(const ParticleStore& store, const cl::Program& program);

  [[nodiscard]] const cl::Buffer& faults() const { return faults_; }

  /// Forgets all faults. Needs the Pacer drained.
  void clear();
  /// Enqueues a look at the state, and returns the readback to refresh; or null, if the last look was moments ago.
  [[nodiscard]] Readback* enqueue_look();
  /// What has reached the host so far. May be called while steps run on another thread.
  [[nodiscard]] std::optional<Fault> latest();
  /// Looks now, and waits for the answer.
  [[nodiscard]] std::optional<Fault> check(std::uint64_t step);

 private:
  void enqueue_watch();

  const ParticleStore& store_;
  cl::Buffer faults_;
  cl::Kernel watch_;
  std::optional<Readback> readback_;
  Instant next_look_;
};

}  // namespace substep::sim
