// The incompressible liquid against exact solutions and measurements. Units are SI.
//
// Each experiment has a coarse grid, which a CPU runs, and at full size a fine one as well. Both have the same bounds.

#include "column_fronts.hpp"
#include "scene/sources/source.hpp"
#include "trial.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <numbers>

namespace substep::validation {
namespace {

constexpr double liquid_density = 1000.0;

/// Adds an experiment's findings for cells of one side, each with `label` before its own words.
using AtResolution = void (*)(const Compute& compute, double cell, const std::string& label, Result& result);

Result at_two_resolutions(const Compute& compute, Scale scale, glm::dvec2 cells, Plot plot, AtResolution run) {
  Result result{.plot = std::move(plot)};
  for (int index = 0; index < (scale == Scale::full ? 2 : 1); ++index) {
    run(compute, cells[index], fmt::format("{:.3g} mm", 1000.0 * cells[index]), result);
  }
  return result;
}

// A tank that is filled to `depth`. Its walls let the liquid slip, so one that is a few cells wide acts as an endless
// one.
sim::Scene filled_tank(glm::dvec3 tank, double depth, double cell, const std::string& more = "") {
  return scene_from(
      fmt::format("solver = 'liquid'\nparticles.source = 'block'\nbox.high = [{0}, {1}, {2}]\n"
                  "block.high = [{0}, {1}, {3}]\nblock.spacing = {4}\n{5}",
                  tank.x, tank.y, tank.z, depth, cell / 2.0, more));
}

template <typename Value>
double mean_over(const sim::Particles& particles, Value value) {
  double sum = 0.0;
  for (const sim::Particle& particle : particles) sum += value(particle);
  return sum / static_cast<double>(particles.size());
}

double mean_z(const sim::Particles& particles) {
  return mean_over(particles, [](const sim::Particle& p) { return p.position.z; });
}

// Over a flat floor, where `counts` says.
template <typename Predicate>
double surface_level(sim::Particles particles, Predicate counts) {
  std::erase_if(particles, [&](const sim::Particle& particle) { return !counts(particle.position); });
  return 2.0 * mean_z(particles);
}

// From the first time that it passes through `level` to the last that it does so the same way.
double period_of(const std::vector<glm::dvec2>& series, double level) {
  std::vector<double> crossings;
  for (std::size_t index = 1; index < series.size(); ++index) {
    const glm::dvec2 before = series[index - 1];
    const glm::dvec2 after = series[index];
    if ((before.y < level) == (after.y < level)) continue;
    crossings.push_back(std::lerp(before.x, after.x, (level - before.y) / (after.y - before.y)));
  }
  const std::size_t periods = crossings.empty() ? 0 : (crossings.size() - 1) / 2;
  return periods > 0 ? (crossings[2 * periods] - crossings[0]) / static_cast<double>(periods) : std::nan("");
}

sim::BodyReading only_body(const Trial& trial) {
  return trial.simulation.bodies(trial.simulation.step()).at(0);
}

void stand_still(const Compute& compute, double cell, const std::string& label, Result& result) {
  constexpr double depth = 0.4;
  const std::string slope =  // It rises at 25 degrees from x = 0.3, and out of the water.
      "obstacles.slope = { shape = 'box', centre = [0.7226, 0, -0.9063], size = [6, 6, 2], turn = [0, -25, 0] }";
  for (const std::string& floor : {std::string(), slope}) {
    Trial trial(compute, filled_tank({1.4, 4 * cell, 0.6}, depth, cell, floor));
    trial.run_until(5.0);
    const sim::Particles particles = trial.particles();
    const std::vector<double> pressures = trial.simulation.read_particles().columns.at(0).values;
    const double level = surface_level(particles, [](glm::dvec3 at) { return at.x < 0.25; });
    double worst = 0.0;
    for (std::size_t index = 0; index < particles.size(); ++index) {
      const glm::dvec3 at = particles[index].position;
      // Within a cell of a boundary, a particle's pressure is that of the cells on its one side.
      const double above_floor =
          at.z - (floor.empty() ? 0.0 : std::max((at.x - 0.3) * std::tan(glm::radians(25.0)), 0.0));
      if (above_floor < cell || level - at.z < cell) continue;
      worst = std::max(worst, std::abs(pressures[index] / (liquid_density * earth_gravity) - (level - at.z)));
    }
    const double speed =
        std::sqrt(mean_over(particles, [](const sim::Particle& p) { return glm::dot(p.velocity, p.velocity); }));
    const std::string what = fmt::format("{}, {} floor", label, floor.empty() ? "flat" : "sloping");
    result.findings.push_back({what + ": worst pressure, % of the floor's", 100.0 * worst / depth, 0.0, 3.0});
    result.findings.push_back(
        {what + ": rms speed, % of sqrt(g depth)", 100.0 * speed / std::sqrt(earth_gravity * depth), 0.0, 1.0});
  }
}

// A column's depth is twice its particles' mean height. The tank is taken a strip at a time, since waves that have not
// died down would raise the mean over all of it.
double mean_depth(const sim::Particles& particles, double length) {
  constexpr int strips = 20;
  double sum = 0.0;
  for (int strip = 0; strip < strips; ++strip) {
    sum += surface_level(particles, [&](glm::dvec3 at) { return static_cast<int>(at.x / length * strips) == strip; });
  }
  return sum / strips;
}

void keep_volume(const Compute& compute, double cell, const std::string& label, Result& result) {
  sim::Scene scene = filled_tank({1.6, 4 * cell, 1.0}, 0.8, cell);
  scene.parameters.set("block.high.x", 0.8);
  Trial trial(compute, scene);
  Curve curve{label, {}};
  for (int second = 1; second <= 60; ++second) {
    trial.run_until(second);
    curve.points.emplace_back(trial.time(), mean_depth(trial.particles(), 1.6));
  }
  result.findings.push_back(
      {label + ": volume a minute after a dam break: error, %", percent_off(curve.points.back().y, 0.4), 0.0, 1.0});
  result.plot.curves.push_back(curve);
}

// It starts level, with the first mode's velocities.
void slosh(const Compute& compute, double cell, const std::string& label, Result& result) {
  constexpr double length = 0.9;
  constexpr double depth = 0.093;
  constexpr double speed = 0.04;  // The waves are then 4% of the depth, and nearly linear.
  constexpr double k = std::numbers::pi / length;
  sim::Scene scene = filled_tank({length, 2 * cell, 2 * depth}, depth, cell);
  sim::Particles particles = sim::particles_of(sim::Simulation(compute, scene));
  for (sim::Particle& p : particles) {
    p.velocity = speed * glm::dvec3(std::sin(k * p.position.x) * std::cosh(k * p.position.z), 0.0,
                                    -std::cos(k * p.position.x) * std::sinh(k * p.position.z));
  }
  scene.particles = sim::share(std::move(particles));
  Trial trial(compute, scene);
  Curve curve{label, {}};
  for (int sample = 1; sample <= 140; ++sample) {
    trial.run_until(0.05 * sample);
    curve.points.emplace_back(trial.time(),
                              mean_over(trial.particles(), [](const sim::Particle& p) { return p.position.x; }));
  }
  const double expected = 2.0 * std::numbers::pi / std::sqrt(earth_gravity * k * std::tanh(k * depth));
  result.findings.push_back({label + ": period against 1.917 s: error, %",
                             percent_off(period_of(curve.points, length / 2), expected), 0.0, 3.0});
  result.plot.curves.push_back(curve);
}

// The box is flat enough to float level at every density. It starts half under, and viscosity calms it.
void float_box(const Compute& compute, double cell, const std::string& label, Result& result) {
  constexpr double height = 0.2;
  for (const double density : {100.0, 500.0, 900.0}) {
    const std::string box = fmt::format(
        "liquid.viscosity = 0.004\n"
        "obstacles.box = {{ shape = 'box', centre = [0.4, 0.4, 0.32], size = [0.4, 0.4, {}], density = {} }}",
        height, density);
    Trial trial(compute, filled_tank({0.8, 0.8, 0.6}, 0.32, cell, box));
    trial.run_until(5.0);
    const double level =
        surface_level(trial.particles(), [](glm::dvec3 at) { return std::min(at.x, 0.8 - at.x) < 0.08; });
    const sim::BodyReading body = only_body(trial);
    const double draught = level - (body.centre.z - height / 2.0);
    const std::string what = fmt::format("{}, {} kg/m^3", label, density);
    result.findings.push_back(
        {what + ": draught's error, cells", std::abs(draught - height * density / liquid_density) / cell, 0.0, 0.5});
    result.findings.push_back(
        {what + ": force against its weight: error, %",
         percent_off(body.force.value_or(sim::Vector3{}).z, density * 0.16 * height * earth_gravity), 0.0, 3.0});
  }
}

// Kramer et al. (2021). The tank is wide enough that its waves come back only after the two periods that are timed.
void heave_sphere(const Compute& compute, double cell, const std::string& label, Result& result) {
  constexpr double depth = 0.45;
  constexpr double radius = 0.15;
  const double density = 7.056 / (4.0 / 3.0 * std::numbers::pi * std::pow(radius, 3));
  const std::string sphere =
      fmt::format("obstacles.sphere = {{ shape = 'sphere', centre = [0.9, 0.9, {}], radius = {}, density = {} }}",
                  depth + 0.03, radius, density);
  Trial trial(compute, filled_tank({1.8, 1.8, 0.75}, depth, cell, sphere));
  Curve curve{label, {}};
  while (trial.time() < 1.9) {
    trial.run_steps(1);
    curve.points.emplace_back(trial.time(), only_body(trial).centre.z - depth);
  }
  // The mean of a decaying swing's last three turning points, weighted 1, 2, 1, is its rest.
  std::vector<double> turns;
  for (std::size_t index = 1; index + 1 < curve.points.size(); ++index) {
    const double here = curve.points[index].y;
    if ((here - curve.points[index - 1].y) * (curve.points[index + 1].y - here) < 0.0 && curve.points[index].x > 0.2)
      turns.push_back(here);
  }
  const double rest = turns.size() < 3 ? std::nan("") : (turns.end()[-3] + 2.0 * turns.end()[-2] + turns.back()) / 4.0;
  const double level =
      surface_level(trial.particles(), [](glm::dvec3 at) { return std::hypot(at.x - 0.9, at.y - 0.9) > 0.2; });
  result.findings.push_back(
      {label + ": period against 0.76 s: error, %", percent_off(period_of(curve.points, rest), 0.76), 0.0, 3.0});
  result.findings.push_back(
      {label + ": its centre's rest from the surface, cells", std::abs(depth + rest - level) / cell, 0.0, 0.5});
  result.plot.curves.push_back(curve);
}

void collapse_column(const Compute& compute, double cell, const std::string& label, Result& result) {
  constexpr double a = column_width;
  sim::Scene scene = filled_tank({6 * a, 4 * cell, 2.5 * a}, 2 * a, cell);
  scene.parameters.set("block.high.x", a);
  Trial trial(compute, scene);
  const std::vector<glm::dvec2> fronts = follow_column_front(trial, 3.5);
  compare_fronts(label + ", T + 0.175", fronts, gate_delay, 10.0, result);
  compare_fronts(label + ", unshifted", fronts, 0.0, HUGE_VAL, result);
}

// The hole is in a shelf, and the jet is measured below it, where it has finished narrowing.
void pour_jet(const Compute& compute, double cell, const std::string& label, Result& result) {
  constexpr double shelf = 0.3;
  constexpr double measured_at = 0.18;
  sim::Scene scene = filled_tank({0.5, 0.5, 0.8}, 0.7, cell,
                                 "obstacles.shelf = { shape = 'funnel', centre = [0.25, 0.25, 0.275], radius = 0.09, "
                                 "neck = 0.06, height = 0.05 }\n"
                                 "drains.floor = { centre = [0.25, 0.25, 0], size = [1, 1, 0.2] }");
  scene.parameters.set("block.low.z", shelf);
  Trial trial(compute, scene);
  trial.run_until(0.7);
  sim::Particles held = trial.particles();
  sim::Particles jet = held;
  std::erase_if(held, [](const sim::Particle& p) { return p.mass == 0.0 || p.position.z < shelf; });
  std::erase_if(jet,
                [](const sim::Particle& p) { return p.mass == 0.0 || std::abs(p.position.z - measured_at) > 0.02; });
  const double depth = 2.0 * (mean_z(held) - shelf) + shelf - measured_at;
  const double speed = mean_over(jet, [](const sim::Particle& p) { return glm::length(p.velocity); });
  result.findings.push_back({label + ": speed against sqrt(2 g h): error, %",
                             percent_off(speed, std::sqrt(2.0 * earth_gravity * depth)), 0.0, 5.0});
}

// Between two plates that it sticks to, a liquid falls at a mean speed of g w^2 / (12 viscosity).
void fall_between_walls(const Compute& compute, double cell, const std::string& label, Result& result) {
  constexpr double width = 0.1;
  constexpr double viscosity = 0.02;
  // A square duct's mean speed is this share of that between two plates.
  constexpr double square_duct = 0.4217;
  sim::Scene scene =
      filled_tank({width, width, 2.4}, 2.4, cell, fmt::format("liquid.viscosity = {}\ndt = 2e-4", viscosity));
  scene.parameters.set("block.low.z", 0.4);
  scene.parameters.set("block.high.z", 2.3);
  Trial trial(compute, scene);
  trial.run_until(0.15);
  const double speed = mean_over(trial.particles(), [](const sim::Particle& p) { return -p.velocity.z; });
  const double expected = square_duct * earth_gravity * width * width / (12.0 * viscosity);
  result.findings.push_back(
      {label + ": mean speed down a square duct: error, %", percent_off(speed, expected), 0.0, 10.0});
}

}  // namespace

std::vector<Experiment> liquid_experiments() {
  return {
      {"liquid-still",
       [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {0.025, 0.0125}, {}, stand_still);
       }},
      {"liquid-volume",
       [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {0.04, 0.02}, {"time, s", "mean depth, m", {}}, keep_volume);
       }},
      {"liquid-slosh",
       [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {0.093 / 6, 0.093 / 12}, {"time, s", "centre of mass, m", {}}, slosh);
       }},
      {"liquid-float",
       [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {0.04, 0.02}, {}, float_box);
       }},
      {"liquid-heave",
       [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {0.0375, 0.01875}, {"time, s", "centre above the water, m", {}}, heave_sphere);
       }},
      {"liquid-column",
       [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {column_width / 12, column_width / 24}, column_plot(), collapse_column);
       }},
      {"liquid-jet",
       [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {0.02, 0.01}, {}, pour_jet);
       }},
      {"liquid-viscosity", [](const Compute& c, Scale s) {
         return at_two_resolutions(c, s, {0.0125, 0.00625}, {}, fall_between_walls);
       }}};
}

}  // namespace substep::validation
