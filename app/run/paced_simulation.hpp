#pragma once

#include "common/saving.hpp"
#include "common/summary.hpp"
#include "run/loader.hpp"
#include "view/mouse_control.hpp"

#include <substep/handoff.hpp>
#include <substep/pacer.hpp>

namespace substep::app {

/// Given the solver, returns the workload that the Pacer runs in its place.
using WorkloadWrapper = std::function<Workload&(Workload&)>;

/// Whether one is an edited version of the other, and not a different scene.
[[nodiscard]] bool is_same_scene(const sim::Scene& one, const sim::Scene& other);

/// A simulation with the hand-off and the Pacer that serve it. The frame loop and the overlay reach the simulation only
/// through this, since most changes must be made to all three together.
class PacedSimulation {
 public:
  PacedSimulation(const Interop& interop, const sim::Scene& scene, HandoffPath path, PacerOptions options,
                  WorkloadWrapper wrapper);

  [[nodiscard]] Handoff& handoff() const { return *handoff_; }
  [[nodiscard]] Pacer& pacer() { return pacer_; }
  [[nodiscard]] const Pacer& pacer() const { return pacer_; }

  /// It is another one after replace(). Which of its calls need the Pacer drained is as its header says.
  [[nodiscard]] const sim::Simulation& current() const { return *simulation_; }

  // As in sim::Simulation.
  [[nodiscard]] bool can_pass_to(const sim::Simulation& next) const { return next.can_take_over(*simulation_); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return simulation_->warnings(); }
  [[nodiscard]] std::vector<std::string> shortcomings() const { return simulation_->shortcomings(); }
  [[nodiscard]] const sim::Scene& scene() const { return simulation_->scene(); }
  [[nodiscard]] std::size_t count() const { return simulation_->count(); }
  [[nodiscard]] double time_step() const { return simulation_->workload().time_step(); }
  [[nodiscard]] double time_at(std::uint64_t step) const { return simulation_->time_at(step); }
  [[nodiscard]] std::uint64_t overall_step(std::uint64_t step) const { return simulation_->overall_step(step); }
  [[nodiscard]] std::uint64_t steps_run(std::uint64_t step) const { return simulation_->steps_run(step); }
  [[nodiscard]] std::optional<std::string> fault() const { return simulation_->fault(); }
  [[nodiscard]] std::optional<std::string> speed_shortfall() const { return simulation_->speed_shortfall(); }
  [[nodiscard]] std::optional<std::string> count_caveat() const { return simulation_->count_caveat(); }

  /// What there is to draw in `view`. That is no particles, if it is a snapshot of an earlier scene.
  [[nodiscard]] Shown shown_by(const std::optional<Handoff::View>& view) const;
  /// The solver's figures, such as its energy, as they were last read.
  [[nodiscard]] const std::vector<sim::Diagnostic>& diagnostics() const { return diagnostics_; }
  void read_diagnostics();
  void read_diagnostics_if_due();
  [[nodiscard]] std::optional<std::uint64_t> next_save(const SaveSeries& series) const;

  // These take effect between two steps.
  void set_parameter(const std::string& key, double value);
  void apply(const Gesture& gesture);
  // These too, but post nothing that the simulation has been told already.
  void point_mouse(const sim::MouseState& mouse);
  void watch(std::optional<std::uint32_t> particle);

  // These need the Pacer drained.
  [[nodiscard]] Write stage_save(const std::string& path) const;
  [[nodiscard]] Write stage_save(SaveSeries& series) const;
  [[nodiscard]] std::optional<std::string> check_for_fault() const { return simulation_->check(); }
  /// Its steps and its time count from the last reset or change of scene.
  [[nodiscard]] Outcome outcome() const;

  // These drain it themselves.
  void reset();
  /// Returns why not, if that hand-off cannot be made. The present one then stays.
  [[nodiscard]] std::optional<std::string> switch_handoff(HandoffPath path);
  /// Puts a loaded simulation in the present one's place, and returns that. Throws Error, and changes nothing, if there
  /// is no memory for its hand-off.
  [[nodiscard]] std::unique_ptr<sim::Simulation> replace(Loader::Result next);

 private:
  [[nodiscard]] Workload& workload(const sim::Simulation& simulation) const;
  [[nodiscard]] PacerStatus status_since_start() const;

  const Interop& interop_;
  WorkloadWrapper wrapper_;
  std::unique_ptr<sim::Simulation> simulation_;
  std::unique_ptr<Handoff> handoff_;
  Pacer pacer_;
  PacerStatus at_start_;                ///< At the last reset or change of scene.
  std::uint64_t scene_generation_ = 0;  ///< Snapshots from before it are of another scene.
  std::vector<sim::Diagnostic> diagnostics_;
  Instant diagnostics_read_;
  std::optional<sim::MouseState> mouse_;  ///< As last posted, as is the next.
  std::optional<std::uint32_t> watched_;
};

}  // namespace substep::app
