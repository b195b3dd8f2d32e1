// The measurement that chooses the shapes of work-groups at a scene's first start.

#include "base/statistics.hpp"
#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "simulation/group_tuning.hpp"
#include "simulation/simulation_state.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

double median_ms(const std::vector<Seconds>& times) {
  std::vector<double> values;
  values.reserve(times.size());
  for (const Seconds time : times) values.push_back(Milliseconds(time).count());
  return percentile(values, 0.5);
}

}  // namespace

// A CPU has no choice, and so no rows.
void bench_work_groups(Bench& bench, const Report& report) {
  const Compute compute(bench.device());
  if (compute.device().kind == DeviceKind::cpu) return;
  for (const std::string name : {"dam-break", "hourglass", "flock", "flood", "attractor"}) {
    const sim::Simulation simulation(compute, set_up_scene({.scene = name, .particles = 1'048'576}));
    const sim::Passes& passes = simulation.state().stepper->passes();
    const Instant begun = host_now();
    const auto times = sim::time_shapes(passes, sim::pass_timer(simulation.workload(), compute.queue()));
    const Milliseconds measuring = host_now() - begun;
    for (std::size_t index = 0; index < passes.size(); ++index) {
      if (times[index].empty()) continue;
      const std::size_t best = sim::best_shape(times[index]);
      std::vector<double> medians;
      for (const std::vector<Seconds>& rounds : times[index]) medians.push_back(median_ms(rounds));
      report({{"scene", name},
              {"pass", passes[index].phase.name},
              {"chosen_group", static_cast<double>(passes[index].group_choice->shapes[best].width)},
              {"chosen_ms", medians[best]},
              {"usual_ms", medians[0]},
              {"slowest_ms", percentile(medians, 1.0)},
              {"measuring_ms", measuring.count()}});
    }
  }
}

}  // namespace substep::app
