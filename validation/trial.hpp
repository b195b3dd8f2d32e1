#pragma once

#include "experiments.hpp"
#include "simulation/inspection.hpp"

#include <substep/pacer.hpp>

namespace substep::validation {

inline constexpr double earth_gravity = 9.81;  // m/s^2

/// Scene keys, and the numbers to set them to.
using Values = std::vector<std::pair<std::string, double>>;

/// From a built-in scene's name, or from a scene's text without its version line.
[[nodiscard]] sim::Scene scene_from(const std::string& name_or_text, const Values& values = {});

/// A simulation that runs flat out. Throws Error at a fault.
class Trial {
 public:
  Trial(const Compute& compute, const sim::Scene& scene);
  /// With another solver than the scene's.
  Trial(const Compute& compute, const sim::Scene& scene, const sim::SolverKind& solver);

  void run_steps(std::uint64_t count);
  /// Runs to the step that is nearest to the simulated time `moment`.
  void run_until(double moment);
  /// Starts again, with one parameter changed.
  void restart_with(std::string_view key, double value);

  [[nodiscard]] sim::Particles particles() const { return sim::particles_of(simulation); }
  [[nodiscard]] sim::SavedState state() const { return sim::saved_state_of(simulation); }
  /// Not a number if the solver has none with that key.
  [[nodiscard]] double diagnostic(std::string_view key) const;
  [[nodiscard]] double time() const { return simulation.time_at(pacer_.status().step); }
  [[nodiscard]] double time_step() const { return simulation.workload().time_step(); }

  sim::Simulation simulation;

 private:
  Pacer pacer_;
};

/// The y at `x`, on straight lines between `points`, which are in order of x.
[[nodiscard]] double interpolate(const std::vector<glm::dvec2>& points, double x);
/// The slope of the least-squares line through `points`.
[[nodiscard]] double slope_of(const std::vector<glm::dvec2>& points);
[[nodiscard]] inline double percent_off(double value, double expected) {
  return 100.0 * std::abs(value / expected - 1.0);
}

}  // namespace substep::validation
