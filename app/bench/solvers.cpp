// Whole steps of the solvers that sort, flat out, from a developed state.

#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "simulation.hpp"
#include "telemetry/statistics.hpp"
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

double neighbours_in(const sim::Simulation& simulation) {
  for (const sim::Diagnostic& figure : simulation.solver().diagnostics()) {
    if (figure.key == "neighbours" || figure.key == "contacts") return figure.value;
  }
  return std::nan("");
}

Row time_steps(const Compute& compute, const SolverJob& job, std::optional<std::uint64_t> count, std::uint64_t steps) {
  constexpr std::size_t parts = 5;
  sim::Scene scene = set_up_scene({.scene = job.scene, .particles = count, .assignments = job.assignments});
  if (job.pressed) {
    sim::Particles grains = sim::Simulation(compute, scene).particles(0);
    for (sim::Particle& grain : grains) grain.mass *= 1.3;
    scene.particles = sim::share(std::move(grains));
  }
  validation::Trial trial(compute, scene);
  trial.run_until(job.developed_at);
  trial.run_steps(steps / parts);
  std::vector<double> times(parts);
  for (double& time : times) {
    const Instant begun = host_now();
    trial.run_steps(steps / parts);
    time = (host_now() - begun).count() * parts / static_cast<double>(steps);
  }
  const double mean = std::accumulate(times.begin(), times.end(), 0.0) / parts;
  return {{"scene", job.scene},
          {"particles", static_cast<double>(trial.simulation.count())},
          {"step_ms", mean},
          {"spread_percent", 100.0 * (percentile(times, 1.0) - percentile(times, 0.0)) / mean},
          {"sim_time_per_s", 1000.0 * trial.time_step() / mean},
          {"neighbours", neighbours_in(trial.simulation)},
          {"bytes_each", static_cast<double>(sim::bytes_per_particle(scene))},
          {"state_hash", trial.simulation.state_hash()}};
}

}  // namespace

void bench_solvers(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  const bool gpu = compute.device().kind == DeviceKind::gpu;
  const std::uint64_t steps = gpu ? 1000 : 100;
  const auto measure = [&](const SolverJob& job, std::uint64_t gpu_count) {
    report(time_steps(compute, job, gpu ? gpu_count : 4096, steps));
  };
  const SolverJob pit{"ball-pit",
                      1.0,
                      {"block.spacing=0.03125", "block.low.y=-1", "block.high.x=1", "obstacles.collider.radius=0.001"}};
  measure(pit, 65'536);
  if (gpu) report(time_steps(compute, pit, 262'144, steps));
  measure({"dam-break", 0.6}, 1'048'576);
  if (gpu)
    report(time_steps(compute, {"dam-break", 0.6, {"block.spacing=0.01", "water.support=4"}}, std::nullopt, steps));
  measure({"hourglass", 0.5}, 1'048'576);
  measure({"collision", 16.0}, 1'048'576);
  measure({"particle-life", 5.0}, 1'048'576);
  measure({"flock", 5.0}, 1'048'576);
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
    Row small = time_steps(compute, job, fewer, 40);
    Row large = time_steps(compute, job, 10 * fewer, 40);
    const auto cost = [](const Row& row) { return std::get<double>(row[2].value); };
    small.back() = {"times_dearer", std::nan("")};
    large.back() = {"times_dearer", cost(large) / cost(small)};
    report(small);
    report(large);
  }
}

}  // namespace substep::app
