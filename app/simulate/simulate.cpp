#include "commands.hpp"
#include "common/interrupt.hpp"
#include "common/scene_setup.hpp"
#include "common/summary.hpp"
#include "files/particle_csv.hpp"
#include "simulate/progress_bar.hpp"
#include "text/text.hpp"

#include <substep/error.hpp>

namespace substep::app {

void execute(const SimulateCommand& command) {
  const sim::Scene scene = set_up_scene(command.scene);
  const Compute compute(choose_device(list_devices(), command.scene.device));
  const sim::Simulation simulation(compute, scene);
  Pacer pacer(compute.queue(), simulation.solver(), nullptr, {.submit_thread = false});
  {
    ProgressBar progress(command.steps);
    pacer.run_flat_out(command.steps, [&](const PacerStatus& status) {
      progress.update(status);
      return !interrupted();
    });
  }

  const PacerStatus status = pacer.status();
  if (command.scene.save) sim::save_particle_csv(*command.scene.save, simulation.particles(status.step));
  print_summary(outcome_of(simulation, compute.device(), status), std::nullopt, command.json);
  if (status.step < command.steps) {
    throw Error("interrupted after " + with_commas(status.step) + " of " + with_commas(command.steps) + " steps");
  }
}

}  // namespace substep::app
