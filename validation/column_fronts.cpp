#include "column_fronts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::validation {
namespace {

// The front of a collapsing column of width a, from Martin and Moyce (1952), as the PySPH and Lethe projects read it
// off their plots. A point is the time T = t sqrt(2g / a), and the front's distance from the back wall over a.
std::vector<Curve> martin_and_moyce() {
  return {{"Martin and Moyce, via PySPH",
           {{0.832, 1.217},
            {1.219, 1.474},
            {1.997, 2.292},
            {2.547, 2.995},
            {3.345, 4.134},
            {4.034, 4.944},
            {4.418, 5.881},
            {5.091, 6.980},
            {5.685, 7.945},
            {6.306, 8.966},
            {6.822, 9.986},
            {7.439, 10.963},
            {8.031, 11.977},
            {8.633, 13.005},
            {9.237, 13.970}},
           true},
          {"Martin and Moyce, via Lethe",
           {{0, 1},
            {0.41, 1.11},
            {0.84, 1.23},
            {1.19, 1.44},
            {1.43, 1.67},
            {1.63, 1.89},
            {1.82, 2.11},
            {1.97, 2.33},
            {2.2, 2.56},
            {2.32, 2.78},
            {2.5, 3},
            {2.64, 3.22},
            {2.82, 3.44},
            {2.96, 3.67}},
           true}};
}

}  // namespace

Plot column_plot() {
  return {"T = t sqrt(2g / a)", "front / a", martin_and_moyce()};
}

std::vector<glm::dvec2> follow_column_front(Trial& trial, double until) {
  const double time_unit = std::sqrt(column_width / (2 * earth_gravity));
  std::vector<glm::dvec2> fronts;
  for (int tenth = 0; tenth <= std::lround(10.0 * until); ++tenth) {
    trial.run_until(0.1 * tenth * time_unit);
    double front = 0.0;
    for (const sim::Particle& particle : trial.particles()) front = std::max(front, particle.position.x);
    fronts.emplace_back(trial.time() / time_unit, front / column_width);
  }
  return fronts;
}

void compare_fronts(const std::string& label, std::vector<glm::dvec2> fronts, double shift, double most,
                    Result& result) {
  for (glm::dvec2& point : fronts) point.x += shift;
  double worst = 0.0;
  for (const Curve& measured : martin_and_moyce()) {
    for (const glm::dvec2 point : measured.points) {
      if (point.x >= 0.8 && point.x <= 3.4) worst = std::max(worst, percent_off(interpolate(fronts, point.x), point.y));
    }
  }
  result.findings.push_back({fmt::format("front from T = 0.8 to 3.4, {}: worst error, %", label), worst, 0.0, most});
  result.plot.curves.push_back({"Substep, " + label, fronts});
}

}  // namespace substep::validation
