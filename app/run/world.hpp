#pragma once

#include "run/notices.hpp"
#include "simulation.hpp"

#include <substep/handoff.hpp>
#include <substep/pacer.hpp>

#include <future>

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

  void reset();
  void switch_handoff(HandoffPath path, Notices& notices);

  /// Starts to build `scene` on another thread, while the present one runs on.
  void load(sim::Scene scene);
  [[nodiscard]] bool loading() const { return next_.valid(); }
  /// Swaps the new scene in once it is built, and returns whether it did. If it failed, says why and keeps the old one.
  bool finish_loading(Notices& notices);

 private:
  [[nodiscard]] Workload& workload(const sim::Simulation& simulation) const;

  const Interop& interop_;
  Wrapper wrapper_;
  std::unique_ptr<sim::Simulation> simulation_;
  std::unique_ptr<Handoff> handoff_;
  Pacer pacer_;
  std::future<std::unique_ptr<sim::Simulation>> next_;
};

}  // namespace substep::app
