#include "trial.hpp"

#include "scene/sources/source.hpp"

#include <substep/error.hpp>

#include <algorithm>

namespace substep::validation {

std::vector<Experiment> all_experiments() {
  std::vector<Experiment> all;
  for (const auto group : {gravity_experiments, water_experiments, liquid_experiments, impact_experiments,
                           bulk_experiments, swarm_experiments}) {
    for (const Experiment& experiment : group()) all.push_back(experiment);
  }
  return all;
}

sim::Scene scene_from(const std::string& name_or_text, const Values& values) {
  sim::Scene scene = name_or_text.find('=') == std::string::npos
                         ? sim::load_scene(name_or_text)
                         : sim::parse_scene("version = 1\n" + name_or_text, "experiment", sim::SceneFiles::none);
  for (const auto& [key, value] : values) scene.parameters.set(key, value);
  return scene;
}

Trial::Trial(const Compute& compute, const sim::Scene& scene) : Trial(compute, scene, sim::find_solver(scene.solver)) {}

Trial::Trial(const Compute& compute, const sim::Scene& scene, const sim::SolverKind& solver)
    : simulation(compute, scene, solver),
      pacer_(compute.queue(), simulation.workload(), nullptr, {.submit_thread = false}) {}

void Trial::run_steps(std::uint64_t count) {
  pacer_.run_flat_out(pacer_.status().step + count);
  if (const std::optional<std::string> fault = simulation.check()) throw Error(*fault);
}

void Trial::run_until(double moment) {
  run_steps(static_cast<std::uint64_t>(std::max(std::round((moment - time()) / time_step()), 0.0)));
}

double Trial::diagnostic(std::string_view key) const {
  for (const sim::Diagnostic& figure : simulation.diagnostics()) {
    if (figure.key == key) return figure.value;
  }
  return std::nan("");
}

void Trial::restart_with(std::string_view key, double value) {
  static_cast<void>(simulation.adjust(key, value));  // The reset applies it.
  simulation.reset();
  pacer_.restart(simulation.workload(), nullptr);
}

double interpolate(const std::vector<glm::dvec2>& points, double x) {
  const auto after = std::find_if(points.begin() + 1, points.end() - 1, [&](glm::dvec2 point) { return point.x >= x; });
  const glm::dvec2 before = *(after - 1);
  return std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
}

double slope_of(const std::vector<glm::dvec2>& points) {
  glm::dvec2 mean{};
  for (const glm::dvec2 point : points) mean += point / static_cast<double>(points.size());
  glm::dvec2 sums{};
  for (const glm::dvec2 point : points) sums += (point.x - mean.x) * (point - mean);
  return sums.y / sums.x;
}

}  // namespace substep::validation
