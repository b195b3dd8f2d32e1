#include "base/text.hpp"
#include "common/interrupt.hpp"
#include "common/saving.hpp"
#include "common/scene_setup.hpp"
#include "common/summary.hpp"
#include "simulate/progress_bar.hpp"

#include <substep/error.hpp>

namespace substep::app {
namespace {

void step_flat_out(const sim::Simulation& simulation, Pacer& pacer, const SimulateCommand& command) {
  ProgressBar progress(command.steps);
  const auto keep_going = [&](const PacerStatus& status) {
    progress.update(status);
    simulation.look_for_faults();
    return !interrupted() && !simulation.fault();
  };
  SaveSeries series(command.scene);
  for (auto stop = series.next_stop(simulation); stop && *stop <= command.steps; stop = series.next_stop(simulation)) {
    pacer.run_flat_out(*stop, keep_going);
    if (pacer.status().step < *stop) return;
    series.stage(simulation)();
  }
  pacer.run_flat_out(command.steps, keep_going);
}

}  // namespace

void execute(const SimulateCommand& command) {
  const sim::Scene scene = set_up_scene(command.scene);
  survive_failed_writes();
  const Compute compute(choose_device(list_devices(), command.scene.device));
  const sim::Simulation simulation(compute, scene);
  if (const std::optional<std::string> note = note_on_device(scene, compute.device())) say(*note);
  if (const std::optional<std::string>& caveat = simulation.count_caveat()) say(*caveat);
  for (const std::string& warning : simulation.warnings()) say("warning: " + warning);
  Pacer pacer(compute.queue(), simulation.workload(), nullptr, {.submit_thread = false});
  step_flat_out(simulation, pacer, command);

  const PacerStatus status = pacer.status();
  if (command.scene.save) stage_save(simulation, *command.scene.save)();
  if (const std::optional<std::string> fault = simulation.check()) throw Error(*fault);
  print_summary(outcome_of(simulation, compute.device(), status), std::nullopt, command.json);
  if (status.step < command.steps) {
    throw Error("interrupted after " + with_commas(status.step) + " of " + with_commas(command.steps) + " steps");
  }
}

}  // namespace substep::app
