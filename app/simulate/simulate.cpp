#include "base/text.hpp"
#include "common/last_step.hpp"
#include "common/metric_log.hpp"
#include "common/saving.hpp"
#include "common/scene_setup.hpp"
#include "common/summary.hpp"
#include "platform/console.hpp"
#include "simulate/progress_bar.hpp"

#include <substep/error.hpp>

#include <algorithm>

namespace substep::app {
namespace {

// Each row waits for the device. This many are plenty for a plot, and cost little time.
constexpr std::uint64_t most_rows_by_default = 1000;

std::uint64_t default_log_interval(std::uint64_t steps) {
  std::uint64_t every = 1;
  while (steps > most_rows_by_default * every) every *= 10;
  return every;
}

/// The rows of `--log`, which are measured and written with the steps at rest.
class FlatOutLog {
 public:
  FlatOutLog(const sim::Simulation& simulation, const SceneOptions& options, std::uint64_t steps)
      : simulation_(simulation), schedule_(options.log_every.value_or(default_log_interval(steps))) {
    if (options.log) log_.emplace(*options.log);
  }

  [[nodiscard]] std::optional<std::uint64_t> next_stop() const {
    return log_ ? schedule_.next_stop(simulation_) : std::nullopt;
  }

  void add_row() {
    const std::uint64_t step = simulation_.overall_step(simulation_.step());
    if (!log_ || schedule_.has_logged(step)) return;
    schedule_.note_row(step);
    for (const std::string& message : log_->add(log_row(simulation_, measurement_at_rest(simulation_)))) say(message);
  }

  /// Adds the last step's row. Returns whether the log is whole.
  bool finish() {
    add_row();
    if (!log_) return true;
    for (const std::string& message : log_->close()) say(message);
    return log_->complete();
  }

 private:
  const sim::Simulation& simulation_;
  LogSchedule schedule_;
  std::optional<MetricLog> log_;
};

void step_flat_out(const sim::Simulation& simulation, Pacer& pacer, std::uint64_t steps, SaveSeries series,
                   FlatOutLog& log) {
  ProgressBar progress(steps);
  const auto keep_going = [&](const PacerStatus& status) {
    progress.update(status);
    simulation.look_for_faults();
    return !interrupted() && !simulation.fault();
  };
  for (bool last = false; !last;) {
    const std::optional<std::uint64_t> save = series.next_stop(simulation);
    const std::optional<std::uint64_t> row = log.next_stop();
    const std::uint64_t stop = std::min({steps, save.value_or(steps), row.value_or(steps)});
    pacer.run_flat_out(stop, keep_going);
    if (pacer.status().step < stop) return;
    if (row == stop) log.add_row();
    if (save == stop) series.stage(simulation)();
    // A stretch between two stops may be too short for keep_going to end it.
    last = stop == steps || interrupted() || simulation.fault();
  }
}

}  // namespace

void execute(const SimulateCommand& command) {
  if (!command.stop.any()) throw InputError("--steps or --until is required, to say where to stop");
  const sim::Scene scene = set_up_scene(command.scene);
  survive_failed_writes();
  const Compute compute(choose_device(list_devices(), command.scene.device));
  const sim::Simulation simulation(compute, scene);
  check_stop(simulation, command.stop);
  if (const std::optional<std::string> note = note_on_device(scene, compute.device())) say(*note);
  if (const std::optional<std::string>& caveat = simulation.count_caveat()) say(*caveat);
  for (const std::string& warning : simulation.warnings()) say("warning: " + warning);

  const std::uint64_t steps = last_step_of(simulation, command.stop).value_or(0);
  FlatOutLog log(simulation, command.scene, steps);
  Pacer pacer(compute.queue(), simulation.workload(), nullptr, {.submit_thread = false});
  step_flat_out(simulation, pacer, steps, SaveSeries(command.scene), log);

  const PacerStatus status = pacer.status();
  const bool log_is_whole = log.finish();
  if (command.scene.save) stage_save(simulation, *command.scene.save)();
  if (const std::optional<std::string> fault = simulation.check()) throw Error(*fault);
  print_summary(outcome_of(simulation, compute.device(), status), std::nullopt, command.json);
  if (status.step < steps) {
    throw Error("interrupted after " + with_commas(status.step) + " of " + with_commas(steps) + " steps");
  }
  if (!log_is_whole) throw Error("the log is incomplete");
}

}  // namespace substep::app
