// Whole gravity steps, flat out, beside the textbook kernel built with the same flags.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "force_errors.hpp"
#include "scene/sources/source.hpp"
#include "simulation/inspection.hpp"
#include "solvers/gravity/gravity.hpp"

#include <substep/pacer.hpp>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

constexpr int timed_runs = 5;
constexpr Seconds repeat_length{0.3};
constexpr std::size_t checked_bodies = 33;

struct Speed {
  double pairs_per_second = std::nan("");
  double spread = 0.0;  ///< Fastest less slowest, over the median.
  double force_error = std::nan("");
};

struct AllPairsJob {
  std::size_t count;
  std::string precision = "single";
  bool all_different = false;  ///< Otherwise the galaxy has four runs of equal masses, which are quicker to sum.
};

sim::Scene resting_galaxy(const AllPairsJob& job) {
  const sim::Scene scene = set_up_scene({.assignments = {"precision=" + job.precision}});
  sim::Particles bodies = sim::find_source(scene.source).make(job.count, scene);
  for (std::size_t index = 0; job.all_different && index < bodies.size(); ++index)
    bodies[index].mass *= 1.0 + 1e-5 * static_cast<double>(index % 10'007);
  return validation::at_rest(scene, std::move(bodies));
}

Speed measure(const Compute& compute, const sim::Scene& scene, const sim::SolverKind& solver) {
  const sim::Simulation simulation(compute, scene, solver);
  Pacer pacer(compute.queue(), simulation.workload(), nullptr, {.submit_thread = false});
  const auto run = [&](std::uint64_t steps) {
    const Instant begun = host_now();
    pacer.run_flat_out(pacer.status().step + steps);
    return Seconds(host_now() - begun) / static_cast<double>(steps);
  };
  run(1);
  Speed speed{.force_error =
                  percentile(validation::force_errors(scene, sim::particles_of(simulation), checked_bodies), 0.5)};

  // Enough steps to warm the clocks up, and to include the share of steps that also measure the energy.
  const auto steps = static_cast<std::uint64_t>(
      std::max(repeat_length / run(std::max<std::uint64_t>(1, 200'000 / simulation.count())), 4.0));
  std::vector<double> rates(timed_runs);
  for (double& rate : rates) rate = std::pow(static_cast<double>(simulation.count()), 2) / run(steps).count();
  speed.pairs_per_second = percentile(rates, 0.5);
  speed.spread = (percentile(rates, 1.0) - percentile(rates, 0.0)) / speed.pairs_per_second;
  return speed;
}

}  // namespace

void bench_all_pairs(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  using Jobs = std::vector<AllPairsJob>;
  const Jobs on_gpu{{4096},
                    {16'384},
                    {65'536},
                    {65'536, "single", true},
                    {1'048'576},
                    {1'048'576, "single", true},
                    {65'536, "double"}};
  const Jobs on_cpu{{8192}, {8192, "single", true}, {4096, "double"}};
  for (const AllPairsJob& job : compute.device().kind == DeviceKind::gpu ? on_gpu : on_cpu) {
    const auto& [count, precision, all_different] = job;
    if (precision == "double" && !compute.device().double_precision) continue;
    const sim::Scene scene = resting_galaxy(job);
    const Speed ours = measure(compute, scene, sim::gravity_solver());
    // The textbook kernel is one launch. Past a second or so, a desktop's watchdog would reset the GPU.
    const bool safe = std::pow(static_cast<double>(count), 2) / ours.pairs_per_second < 1.0;
    const Speed textbook = safe ? measure(compute, scene, sim::textbook_gravity_solver()) : Speed{};
    report({{"precision", precision},
            {"bodies", static_cast<double>(count)},
            {"masses", all_different ? "different" : "in runs"},
            {"g_pairs_per_s", ours.pairs_per_second / 1e9},
            {"spread_percent", 100.0 * ours.spread},
            {"textbook", textbook.pairs_per_second / 1e9},
            {"ratio", ours.pairs_per_second / textbook.pairs_per_second},
            {"force_error", ours.force_error}});
  }
}

}  // namespace substep::app
