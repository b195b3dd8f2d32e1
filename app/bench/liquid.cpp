// The incompressible liquid, flat out, beside SPH on the same dam break.

#include "bench/bench.hpp"
#include "compute/cl.hpp"
#include "trial.hpp"

#include <deque>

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

/// Adds up the device's time for each name.
class KernelTimes final : public Sampler {
 public:
  [[nodiscard]] cl_event* event(std::string_view name, double /*steps*/) override {
    return &events_.emplace_back(name, cl::Event()).second();
  }

  /// In the order of their first launches, which must all have ended.
  [[nodiscard]] std::vector<std::pair<std::string, Milliseconds>> totals() const {
    std::vector<std::pair<std::string, Milliseconds>> sums;
    for (const auto& [name, event] : events_) {
      auto sum = std::ranges::find(sums, name, &decltype(sums)::value_type::first);
      if (sum == sums.end()) sum = sums.emplace(sum, name, Milliseconds());
      sum->second += std::chrono::nanoseconds(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                              event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
    }
    return sums;
  }

 private:
  std::deque<std::pair<std::string, cl::Event>> events_;
};

}  // namespace

// Just after the splash against the far wall, when the most tiles are active.
void bench_liquid_kernels(Bench& bench, const Report& report) {
  constexpr std::uint64_t steps = 20;
  const Compute compute(bench.device());
  const bool gpu = compute.device().kind == DeviceKind::gpu;
  for (const double count : gpu ? std::vector{1'048'576.0, 9'000'000.0} : std::vector{16'000.0}) {
    validation::Trial trial(compute, validation::scene_from("flood", {{"particles.count", count}}));
    trial.run_until(1.2);
    const double step_ms = mean_step_ms(trial, steps);
    KernelTimes times;
    for (std::uint64_t step = 0; step < steps; ++step) {  // Only the first step of a run is sampled.
      trial.simulation.workload().enqueue_steps(compute.queue(), {trial.simulation.step(), 1, &times});
    }
    check(clFinish(compute.queue()), "clFinish");
    report({{"particles", count}, {"kernel", "the whole step"}, {"ms_a_step", step_ms}});
    for (const auto& [name, total] : times.totals()) {
      report({{"particles", count}, {"kernel", name}, {"ms_a_step", total.count() / steps}});
    }
  }
}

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
