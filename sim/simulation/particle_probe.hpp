#pragma once

#include "core/carried_columns.hpp"
#include "core/simulation_core.hpp"
#include "simulation/inspection.hpp"

#include <atomic>

namespace substep::sim {

/// Brings one particle's values to the host with each snapshot, without blocking.
class ParticleProbe {
 public:
  /// Of the arrays that the store has now. `carried` may be null.
  ParticleProbe(SimulationCore& core, std::shared_ptr<const CarriedColumns> carried);

  /// With none, or one that is not there, it enqueues nothing.
  void watch(std::optional<std::uint32_t> particle);
  /// Returns the readback to refresh, or null.
  [[nodiscard]] Readback* enqueue(cl_command_queue queue) const;
  /// May be called while steps run on another thread.
  [[nodiscard]] std::optional<ParticleReading> latest() const;

 private:
  struct Part {
    ArraySpec spec;
    std::size_t offset = 0;  ///< In the reading, which starts with the particle's id.
  };

  void launch(cl_command_queue queue, const Part& part, cl_uint count) const;
  void add_columns(ParticleReading& reading) const;

  static constexpr std::uint32_t none = 0xFFFFFFFF;

  const SimulationCore& core_;
  std::shared_ptr<const CarriedColumns> carried_;
  std::vector<Part> parts_;
  cl_mem reading_ = nullptr;
  Kernel probe_;
  std::unique_ptr<Readback> readback_;
  std::atomic<std::uint32_t> particle_ = none;
};

}  // namespace substep::sim
