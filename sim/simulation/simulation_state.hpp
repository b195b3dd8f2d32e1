#pragma once

#include "simulation/default_count.hpp"
#include "simulation/stepper.hpp"

#include <substep/sim/simulation.hpp>

namespace substep::sim {

struct Simulation::State {
  State(const Compute& compute, Scene given, const SolverKind& kind, const BeforeTrial& before_trial);

  /// For a state at its start, where it leaves it. It may run steps for a fraction of a second.
  void choose_work_groups(const BeforeTrial& before_trial);
  /// Loads the initial particles or the checkpoint, and waits until the first step can follow.
  void load_start();
  /// Hands the solver and the snapshots their parameters, before the Pacer's step number `step`. `resumed` is the
  /// checkpoint, if that has just been loaded.
  void configure(const Parameters& parameters, cl_command_queue queue, std::uint64_t step,
                 const SavedState* resumed = nullptr) const;
  /// The part of that which changes only snapshots.
  void configure_snapshots(const Parameters& parameters) const;
  [[nodiscard]] Appearance appearance(const Parameters& parameters) const;

  Scene scene;
  DefaultCount default_count;  ///< Empty unless this simulation chose its count.
  SharedParticles initial;     ///< Null when the scene resumes a checkpoint.
  std::vector<std::string> warnings;
  std::unique_ptr<SimulationCore> core;
  std::optional<SolverContext> context;
  std::unique_ptr<Solver> solver;
  std::unique_ptr<Observers> observers;
  std::unique_ptr<Stepper> stepper;
  std::optional<std::uint64_t> mouse_step;  ///< The overall step before which the mouse force was last applied.
};

}  // namespace substep::sim
