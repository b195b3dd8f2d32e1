#pragma once

#include "simulation/observers.hpp"

#include <substep/sim/solver.hpp>

#include <atomic>

namespace substep::sim {

/// A solver's passes, as the workload of a Pacer. It counts the steps, and turns the Pacer's numbers for them into
/// numbers from the very start.
class Stepper final : public Workload {
 public:
  Stepper(SimulationCore& core, Solver& solver, Observers& observers)
      : core_(core), solver_(solver), observers_(observers), passes_(solver.step()) {}

  /// The whole steps that have been enqueued, as the Pacer counts.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  [[nodiscard]] const Passes& passes() const { return passes_; }
  /// Needs the steps at rest. The next one is the Pacer's step 0, and the clock's `first_step`.
  void start_from(const StepClock& clock);
  /// Launches every kernel once. Returns whether that has changed the state.
  [[nodiscard]] bool warm_up(cl_command_queue queue) const;

  [[nodiscard]] std::vector<Phase> phases() const override;
  [[nodiscard]] double time_step() const override { return core_.clock().time_step; }
  void enqueue(cl_command_queue queue, const Slice& slice) override;
  void enqueue_steps(cl_command_queue queue, StepRange steps) override;
  [[nodiscard]] std::size_t snapshot_bytes() const override { return observers_.snapshot_bytes(); }
  void enqueue_snapshot(cl_command_queue queue, cl_mem target) override { observers_.enqueue_snapshot(queue, target); }
  [[nodiscard]] std::vector<Readback*> observe(cl_command_queue queue) override;

 private:
  SimulationCore& core_;
  Solver& solver_;
  Observers& observers_;
  Passes passes_;
  std::uint64_t first_step_ = 0;
  std::atomic<std::uint64_t> steps_ = 0;
};

}  // namespace substep::sim
