// Whole gravity steps, flat out, beside the textbook kernel built with the same flags.

#include "bench/bench.hpp"
#include "common/scene_setup.hpp"
#include "gravity/gravity.hpp"
#include "simulation.hpp"
#include "solver/registry.hpp"
#include "telemetry/statistics.hpp"

#include <substep/pacer.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

constexpr int timed_runs = 5;
constexpr Seconds repeat_length{0.3};
constexpr std::size_t checked_bodies = 33;

struct Speed {
  double pairs_per_second = 0.0;
  double spread = 0.0;  ///< Fastest less slowest, over the median.
  double force_error = 0.0;
};

// The galaxy's unequal masses, at rest, so that the first step's velocities are its forces.
sim::Scene resting_galaxy(std::size_t count, const std::string& precision) {
  sim::Scene scene = set_up_scene({.assignments = {"precision=" + precision}});
  sim::Particles bodies = sim::find_source(scene.source).make(count, scene);
  for (sim::Particle& body : bodies) body.velocity = {};
  scene.particles = sim::share(std::move(bodies));
  return scene;
}

double median_force_error(const sim::Scene& scene, const sim::Particles& stepped) {
  const sim::Particles& bodies = *scene.particles;
  const double softening2 = std::pow(scene.parameters.number("gravity.softening"), 2);
  const double kick = scene.parameters.number("gravity.constant") * scene.parameters.number("dt");
  std::vector<double> errors;
  for (std::size_t index = 0; index < bodies.size(); index += bodies.size() / checked_bodies + 1) {
    glm::dvec3 exact{};
    for (const sim::Particle& other : bodies) {
      const glm::dvec3 offset = other.position - bodies[index].position;
      const double distance2 = glm::dot(offset, offset) + softening2;
      exact += offset * (kick * other.mass / (distance2 * std::sqrt(distance2)));
    }
    errors.push_back(glm::distance(stepped[index].velocity, exact) / glm::length(exact));
  }
  return percentile(errors, 0.5);
}

Speed measure(const Compute& compute, const sim::Scene& scene, const sim::SolverKind& solver) {
  const sim::Simulation simulation(compute, scene, solver);
  Pacer pacer(compute.queue(), simulation.solver(), nullptr, {.submit_thread = false});
  const auto run = [&](std::uint64_t steps) {
    const Instant begun = host_now();
    pacer.run_flat_out(pacer.status().step + steps);
    return Seconds(host_now() - begun) / static_cast<double>(steps);
  };
  run(1);
  Speed speed{.force_error = median_force_error(scene, simulation.particles(1))};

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
  using Job = std::pair<std::size_t, std::string>;
  const std::vector<Job> jobs = compute.device().kind == DeviceKind::gpu
                                    ? std::vector<Job>{{4096, "single"},
                                                       {16'384, "single"},
                                                       {65'536, "single"},
                                                       {1'048'576, "single"},
                                                       {65'536, "double"}}
                                    : std::vector<Job>{{8192, "single"}, {4096, "double"}};
  for (const auto& [count, precision] : jobs) {
    if (precision == "double" && !compute.device().double_precision) continue;
    const sim::Scene scene = resting_galaxy(count, precision);
    const Speed ours = measure(compute, scene, sim::gravity_solver());
    // The textbook kernel is one launch. Past a second or so, a desktop's watchdog would reset the GPU.
    const bool safe = std::pow(static_cast<double>(count), 2) / ours.pairs_per_second < 1.0;
    const Speed textbook =
        safe ? measure(compute, scene, sim::textbook_gravity_solver()) : Speed{.pairs_per_second = std::nan("")};
    report({{"precision", precision},
            {"bodies", static_cast<double>(count)},
            {"g_pairs_per_s", ours.pairs_per_second / 1e9},
            {"spread_percent", 100.0 * ours.spread},
            {"textbook", textbook.pairs_per_second / 1e9},
            {"ratio", ours.pairs_per_second / textbook.pairs_per_second},
            {"force_error", ours.force_error}});
  }
}

}  // namespace substep::app
