// The forces of the Barnes-Hut tree, against a sum over all pairs.

#include "base/statistics.hpp"
#include "force_errors.hpp"
#include "scene/common_settings.hpp"
#include "scene/newton_settings.hpp"
#include "trial.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace substep::validation {
namespace {

Result tree_forces(const Compute& compute, Scale scale) {
  const double count = scale == Scale::full ? 1'048'576 : 16'384;
  Result result{.plot = {.x_label = "relative error of the force, %", .y_label = "bodies with less, %"}};
  // By t = 24 the collision has thrown out long thin tails, which a tree fits worse than a round cluster.
  for (const auto& [name, time] : {std::pair{"plummer", 0.0}, {"collision", 0.0}, {"collision", 24.0}}) {
    sim::Scene scene = scene_from(name, {{"particles.count", count}});
    scene.parameters.set("gravity.method", "tree");
    // Only the shape matters, not how exact the orbits are, so a CPU gets there in 200 long steps.
    if (scale == Scale::small) scene.parameters.set("dt", 0.12);
    Trial developed(compute, scene);
    developed.run_until(time);
    scene = at_rest(scene, developed.particles());
    Trial trial(compute, scene);
    trial.run_steps(1);

    constexpr std::size_t samples = 1000;  // Ten of them lie beyond the 99th percentile.
    const std::vector<double> errors = force_errors(scene, trial.particles(), samples);
    const std::string label = fmt::format("{} at t = {:g}", name, time);
    result.findings.push_back({label + ": median error, %", 100.0 * percentile(errors, 0.5), 0.0, 0.1});
    result.findings.push_back({label + ": 99th percentile, %", 100.0 * percentile(errors, 0.99), 0.0, 1.0});
    Curve& curve = result.plot.curves.emplace_back(Curve{label});
    for (int share = 0; share < 100; ++share)
      curve.points.emplace_back(100.0 * percentile(errors, share / 100.0), share);
  }
  return result;
}

}  // namespace

sim::Scene at_rest(sim::Scene scene, sim::Particles bodies) {
  for (sim::Particle& body : bodies) body.velocity = {};
  scene.particles = sim::share(std::move(bodies));
  return scene;
}

std::vector<double> force_errors(const sim::Scene& scene, const sim::Particles& stepped, std::size_t samples) {
  const sim::Particles& bodies = *scene.particles;
  const auto newton = scene.parameters.as<sim::NewtonSettings>();
  const double softening2 = std::pow(newton.softening, 2);
  const double kick = newton.constant * scene.parameters.as<sim::RunSettings>().dt;
  std::vector<double> errors;
  for (std::size_t index = 0; index < bodies.size(); index += bodies.size() / samples + 1) {
    glm::dvec3 exact{};
    for (const sim::Particle& other : bodies) {
      const glm::dvec3 offset = other.position - bodies[index].position;
      const double distance2 = glm::dot(offset, offset) + softening2;
      if (distance2 > 0.0) exact += offset * (kick * other.mass / (distance2 * std::sqrt(distance2)));
    }
    errors.push_back(glm::distance(stepped[index].velocity, exact) / glm::length(exact));
  }
  return errors;
}

std::vector<Experiment> gravity_experiments() {
  return {{"tree", tree_forces}};
}

}  // namespace substep::validation
