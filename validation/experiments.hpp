#pragma once

// The solvers against published results. The tests run these small, and `substep validate` at full size.

#include <substep/device.hpp>

#include <glm/vec2.hpp>

#include <cmath>

namespace substep::validation {

/// A CPU runs a small experiment in seconds. A full one is sized for a GPU. Both have the same bounds.
enum class Scale { small, full };

/// A measured value, and the bounds that it must lie within.
struct Finding {
  std::string what;
  double value = 0.0;
  double least = -HUGE_VAL;
  double most = HUGE_VAL;

  [[nodiscard]] bool met() const { return value >= least && value <= most; }
};

struct Curve {
  std::string label;
  std::vector<glm::dvec2> points;
  bool dots = false;  ///< Otherwise a line.
};

struct Plot {
  std::string x_label;
  std::string y_label;
  std::vector<Curve> curves;
};

struct Result {
  std::vector<Finding> findings;
  Plot plot;  ///< It may have no curves.
};

struct Experiment {
  const char* name;
  Result (*run)(const Compute& compute, Scale scale);
};

[[nodiscard]] std::vector<Experiment> gravity_experiments();
[[nodiscard]] std::vector<Experiment> water_experiments();
[[nodiscard]] std::vector<Experiment> liquid_experiments();
[[nodiscard]] std::vector<Experiment> impact_experiments();
[[nodiscard]] std::vector<Experiment> bulk_experiments();
[[nodiscard]] std::vector<Experiment> swarm_experiments();
[[nodiscard]] std::vector<Experiment> all_experiments();

}  // namespace substep::validation
