#pragma once

#include "run/loader.hpp"
#include "run/notices.hpp"

#include <substep/handoff.hpp>
#include <substep/pacer.hpp>

namespace substep::app {

/// Stands between a solver and the Pacer.
using Wrapper = std::function<Workload&(Workload&)>;

/// A simulation with the hand-off and the Pacer that serve it, and the changes that must be made to them together.
class World {
 public:
  World(const Interop& interop, const sim::Scene& scene, HandoffPath path, PacerOptions options, Wrapper wrapper);

  [[nodiscard]] sim::Simulation& simulation() const { return *simulation_; }
  [[nodiscard]] Handoff& handoff() const { return *handoff_; }
  [[nodiscard]] Pacer& pacer() { return pacer_; }
  [[nodiscard]] const Pacer& pacer() const { return pacer_; }

  /// The Pacer's, with the steps and the stepping time only since the simulation last started afresh.
  [[nodiscard]] PacerStatus status_since_start() const;

  void reset();
  void switch_handoff(HandoffPath path, Notices& notices);

  /// Puts a loaded simulation in the present one's place, and returns that. Throws Error, and changes nothing, if there
  /// is no memory for its hand-off.
  [[nodiscard]] std::unique_ptr<sim::Simulation> replace(Loader::Result next);

 private:
  [[nodiscard]] Workload& workload(const sim::Simulation& simulation) const;

  const Interop& interop_;
  Wrapper wrapper_;
  std::unique_ptr<sim::Simulation> simulation_;
  std::unique_ptr<Handoff> handoff_;
  Pacer pacer_;
  PacerStatus at_start_;
};

}  // namespace substep::app
