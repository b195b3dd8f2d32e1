// Whole steps of the solvers that sort, flat out, from a developed state.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "parts/neighbour_grid.hpp"
#include "scene/sources/source.hpp"
#include "trial.hpp"

#include <numeric>

namespace substep::app {
namespace {

struct SolverJob {
  std::string scene;
  double developed_at = 0.0;  ///< In simulated time.
  std::vector<std::string> assignments;
  bool pressed = false;  ///< Its grains are swollen until each touches the six beside it.
};

double neighbours_in(const validation::Trial& trial) {
  return trial.diagnostic(trial.simulation.scene().solver == "granular" ? "contacts" : "neighbours");
}

struct StepTimes {
  double mean_ms = 0.0;
  double spread = 0.0;  ///< The slowest fifth less the fastest, over the mean.
};

StepTimes time_steps(validation::Trial& trial, std::uint64_t steps) {
  constexpr std::size_t parts = 5;
  trial.run_steps(steps / parts);
  std::vector<double> times(parts);
  for (double& time : times) {
    const Instant begun = host_now();
    trial.run_steps(steps / parts);
    time = (host_now() - begun).count() * parts / static_cast<double>(steps);
  }
  const double mean = std::accumulate(times.begin(), times.end(), 0.0) / parts;
  return {mean, (percentile(times, 1.0) - percentile(times, 0.0)) / mean};
}

sim::Scene scene_for(const Compute& compute, const SolverJob& job, std::optional<std::uint64_t> count) {
  sim::Scene scene = set_up_scene({.scene = job.scene, .particles = count, .assignments = job.assignments});
  if (job.pressed) {
    sim::Particles grains = sim::particles_of(sim::Simulation(compute, scene));
    for (sim::Particle& grain : grains) grain.mass *= 1.3;
    scene.particles = sim::share(std::move(grains));
  }
  return scene;
}

// The baseline takes the same steps from the same state. For the tree it is a few steps of all pairs.
double baseline_ms(const Compute& compute, sim::Scene scene, const sim::SavedState& state, std::uint64_t steps) {
  const bool tree = scene.solver == "gravity";
  if (tree) scene.parameters.set("gravity.method", "direct");
  scene.resumed = std::make_shared<sim::SavedState>(state);
  validation::Trial trial(compute, scene, sim::with_textbook_search(sim::find_solver(scene.solver)));
  return time_steps(trial, tree ? 5 : steps).mean_ms;
}

Row solver_row(const Compute& compute, const SolverJob& job, std::optional<std::uint64_t> count, std::uint64_t steps) {
  const sim::Scene scene = scene_for(compute, job, count);
  validation::Trial trial(compute, scene);
  trial.run_until(job.developed_at);
  const sim::SavedState developed = trial.state();
  const StepTimes ours = time_steps(trial, steps);
  // All pairs of more would take a minute.
  const bool has_baseline = scene.solver != "gravity" || trial.simulation.count() <= 1'048'576;
  const double textbook = has_baseline ? baseline_ms(compute, scene, developed, steps) : std::nan("");
  return {{"scene", job.scene},
          {"particles", static_cast<double>(trial.simulation.count())},
          {"step_ms", ours.mean_ms},
          {"spread_percent", 100.0 * ours.spread},
          {"textbook_ms", textbook},
          {"ratio", textbook / ours.mean_ms},
          {"sim_time_per_s", 1000.0 * trial.time_step() / ours.mean_ms},
          {"neighbours", neighbours_in(trial)},
          {"state_hash", trial.simulation.state_hash()}};
}

}  // namespace

void bench_solvers(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  const bool gpu = compute.device().kind == DeviceKind::gpu;
  const std::uint64_t steps = gpu ? 1000 : 100;
  using Sizes = std::vector<std::optional<std::uint64_t>>;
  const auto measure = [&](const SolverJob& job, const Sizes& on_gpu, const Sizes& on_cpu = {4096}) {
    for (const auto count : gpu ? on_gpu : on_cpu) report(solver_row(compute, job, count, steps));
  };
  const Sizes usual{65'536, 1'048'576};
  measure({"ball-pit",
           1.0,
           {"block.spacing=0.03125", "block.low.y=-1", "block.high.x=1", "obstacles.collider.radius=0.001"}},
          {65'536, 262'144}, {});
  measure({"ball-pit", 1.0}, {});
  measure({"dam-break", 0.6}, usual, {4096, 32'768});
  measure({"dam-break", 0.6, {"block.spacing=0.01", "water.support=4"}}, {std::nullopt}, {});
  measure({"hourglass", 0.5}, usual);
  measure({"collision", 16.0}, {65'536, 1'048'576, 4'194'304});
  measure({"particle-life", 5.0}, usual);
  measure({"particle-life", 5.0, {"swarm.neighbours=25"}}, {1'048'576}, {});
  measure({"flock", 5.0}, usual);
}

// Each state has the same neighbours at either count: water as it starts, evenly spread swarms, and touching grains.
void bench_scaling(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  const std::uint64_t fewer = compute.device().kind == DeviceKind::gpu ? 1'000'000 : 5000;
  for (const SolverJob& job : {SolverJob{"dam-break"},
                               {"wave-tank"},
                               {"hourglass", 0, {"granular.size_ratio=1"}, true},
                               {"ball-pit", 0, {}, true},
                               {"particle-life", 0, {"life.strength=0"}},
                               {"flock"},
                               {"collision"}}) {
    double first_ms = std::nan("");
    for (const std::uint64_t count : {fewer, 10 * fewer}) {
      const sim::Scene scene = scene_for(compute, job, count);
      validation::Trial trial(compute, scene);
      const StepTimes times = time_steps(trial, 40);
      report({{"scene", job.scene},
              {"particles", static_cast<double>(count)},
              {"step_ms", times.mean_ms},
              {"spread_percent", 100.0 * times.spread},
              {"times_dearer", times.mean_ms / std::exchange(first_ms, times.mean_ms)},
              {"neighbours", neighbours_in(trial)},
              {"bytes_each", static_cast<double>(sim::bytes_per_particle(scene))},
              {"state_hash", trial.simulation.state_hash()}});
    }
  }
}

}  // namespace substep::app
