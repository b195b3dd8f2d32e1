// The incompressible liquid, flat out, beside SPH on the same dam break.

#include "bench/bench.hpp"
#include "trial.hpp"

namespace substep::app {
namespace {

// In seconds of the scene: the collapse, the impact, the splash, and the wave that comes back.
constexpr double flood_length = 4.0;

/// For a step, over `steps` of them.
double mean_step_ms(validation::Trial& trial, std::uint64_t steps) {
  const Instant begun = host_now();
  trial.run_steps(steps);
  return (host_now() - begun).count() / static_cast<double>(steps);
}

// SPH's steps cost nearly the same throughout, so its first few stand for them all, a little in its favour.
double sph_speed(const Compute& compute, double count) {
  validation::Trial trial(compute, validation::scene_from("dam-break", {{"particles.count", count}}));
  trial.run_steps(10);
  return 1000.0 * trial.time_step() / mean_step_ms(trial, 100);
}

}  // namespace

void bench_liquid(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  const bool gpu = compute.device().kind == DeviceKind::gpu;
  for (const double count :
       gpu ? std::vector{900'000.0, 1'048'576.0, 4'194'304.0, 9'000'000.0} : std::vector{16'000.0}) {
    const sim::Scene scene = validation::scene_from("flood", {{"particles.count", count}});
    validation::Trial trial(compute, scene);
    const double step_ms = mean_step_ms(trial, static_cast<std::uint64_t>(flood_length / trial.time_step()));
    const double speed = 1000.0 * trial.time_step() / step_ms;
    const double baseline = sph_speed(compute, count);
    report({{"scene", scene.name},
            {"particles", count},
            {"steps_per_sim_s", 1.0 / trial.time_step()},
            {"step_ms", step_ms},
            {"sim_time_per_s", speed},
            {"sph_sim_time_per_s", baseline},
            {"ratio", speed / baseline},
            {"unconverged", trial.diagnostic("unconverged_steps")},
            {"bytes_each", static_cast<double>(sim::device_bytes_of(trial.simulation)) / count},
            {"state_hash", trial.simulation.state_hash()}});
  }
}

}  // namespace substep::app
