#pragma once

#include "core/simulation_core.hpp"
#include "parts/scan.hpp"
#include "scene/flow_settings.hpp"

#include <substep/sim/solver.hpp>

namespace substep::sim {

/// How particles leave an emitter.
struct Pouring {
  double gap = 0.0;  ///< Between them.
  /// The layers are spaced so that the volume is exactly that of a full pipe, however few places a layer has.
  bool fills_pipe = false;
};

/// A solver's emitters and drains. kernels/flow/flow.cl says what they need of its sort. With none, it does nothing.
class Flow {
 public:
  /// The store must track ids.
  Flow(SimulationCore& core, const Scene& scene, Pouring pouring);

  [[nodiscard]] bool in_use() const { return !emitters_.empty() || drain_count_ > 0; }
  [[nodiscard]] double top_speed() const;
  /// The solver's own `passes`, and then those that drain and emit.
  [[nodiscard]] Passes after(Passes passes) const;

  // These say what last reached the host, and may be called while steps run on another thread.
  [[nodiscard]] double present() const;
  [[nodiscard]] std::vector<Diagnostic> with_counts(std::vector<Diagnostic> diagnostics) const;
  [[nodiscard]] std::vector<std::string> shortcomings() const;

 private:
  struct OnDevice {
    Scan scan;
    Kernel drain;
    Kernel emit;
  };
  void set_due(const Kernel& emit, std::uint64_t step) const;
  [[nodiscard]] std::optional<std::array<cl_uint, 2>> latest() const;

  const SimulationCore& core_;
  Pouring pouring_;
  std::vector<Emitter> emitters_;
  std::size_t drain_count_ = 0;
  std::unique_ptr<OnDevice> device_;
  std::unique_ptr<Readback> record_;
};

}  // namespace substep::sim
