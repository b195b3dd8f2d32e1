// Water against measurements and exact solutions, and the walls that hold water and sand. Units are SI.

#include "column_fronts.hpp"
#include "scene/box_settings.hpp"
#include "scene/obstacle.hpp"
#include "trial.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <numbers>

namespace substep::validation {
namespace {

// A flow in the xz plane. The side walls mirror the water, so without wall drag a narrow tank acts as an endless one.
// Six spacings is just over the two support radii that the mirroring needs.
sim::Scene planar_water(glm::dvec2 tank, glm::dvec2 block, double spacing, const Values& more) {
  Values values{{"box.high.x", tank.x},     {"box.high.y", 6 * spacing}, {"box.high.z", tank.y},
                {"block.spacing", spacing}, {"block.high.x", block.x},   {"block.high.y", 6 * spacing},
                {"block.high.z", block.y}};
  values.insert(values.end(), more.begin(), more.end());
  return scene_from("solver = 'water'\nparticles.source = 'block'", values);
}

// In a channel as wide as the column, with the solver's own settings unless `values` has others.
std::vector<glm::dvec2> follow_front(const Compute& compute, Scale scale, Values values) {
  constexpr double a = column_width;
  const bool full = scale == Scale::full;
  // Sound is 14 times as fast as a free fall from the top of the column, which keeps compression under 1%.
  values.insert(values.end(),
                {{"box.high.y", a}, {"block.high.y", a}, {"water.sound_speed", 20 * std::sqrt(2 * a * earth_gravity)}});
  Trial trial(compute, planar_water({(full ? 20 : 6) * a, 2.5 * a}, {a, 2 * a}, a / (full ? 48 : 10), values));
  return follow_column_front(trial, full ? 9.2 : 3.3);
}

Result column_collapse(const Compute& compute, Scale scale) {
  Result result{.plot = column_plot()};
  const std::vector<glm::dvec2> fronts = follow_front(compute, scale, {});
  compare_fronts("T + 0.175", fronts, gate_delay, 10.0, result);
  compare_fronts("unshifted", fronts, 0.0, HUGE_VAL, result);
  if (scale == Scale::full) {
    compare_fronts("T + 0.175, no wall drag", follow_front(compute, scale, {{"water.wall_drag", 0}}), gate_delay,
                   HUGE_VAL, result);
  }
  return result;
}

// Water at rest should stay so, with the pressure of its depth.
Result still_water(const Compute& compute, Scale scale) {
  constexpr double depth = 0.4;
  constexpr double sound = 30.0;  // The floor is then compressed by 0.4%.
  const std::size_t layers = scale == Scale::full ? 64 : 14;
  const double spacing = depth / static_cast<double>(layers);
  Values values{{"water.sound_speed", sound}};
  if (scale == Scale::full) values.insert(values.end(), {{"box.high.y", depth}, {"block.high.y", depth}});
  Trial trial(compute, planar_water({depth / 2, 1.5 * depth}, {depth / 2, depth}, spacing, values));
  trial.run_until(scale == Scale::full ? 5.0 : 3.0);  // Well after the cubic lattice has shuffled into a denser one.

  const sim::Particles particles = trial.particles();
  const std::vector<double> excess = trial.simulation.read_particles().columns.at(0).values;
  const double weight = 1000.0 * earth_gravity;
  std::vector<glm::dvec3> sums(layers);  // Of depth, of pressure, and the count.
  double speed2 = 0.0;
  double worst = 0.0;
  for (std::size_t index = 0; index < particles.size(); ++index) {
    const double below = depth - particles[index].position.z;
    const double pressure = sound * sound * excess[index];
    sums.at(static_cast<std::size_t>(std::max(below, 0.0) / spacing)) += glm::dvec3(below, pressure, 1.0);
    speed2 += glm::dot(particles[index].velocity, particles[index].velocity) / static_cast<double>(particles.size());
    worst = std::max(worst, std::abs(pressure / weight - below) / depth);
  }
  Curve measured{"Substep, by layer", {}, true};
  double worst_layer = 0.0;
  for (const glm::dvec3 sum : sums) {
    measured.points.emplace_back(sum.x / sum.z, sum.y / sum.z);
    // Near the surface the pressure tends to 0, so a relative error means little there.
    if (sum.x / sum.z > 0.2 * depth) worst_layer = std::max(worst_layer, percent_off(sum.y, weight * sum.x));
  }
  return {{{"worst layer's pressure, below a fifth of the depth: error, %", worst_layer, 0.0, 5.0},
           {"worst particle's error, % of the floor's pressure", 100.0 * worst, 0.0, 5.0},
           {"rms speed, % of sqrt(g depth)", 100.0 * std::sqrt(speed2 / (earth_gravity * depth)), 0.0, 1.0}},
          {"depth, m", "pressure, Pa", {measured, {"hydrostatic", {{0, 0}, {depth, weight * depth}}}}}};
}

// Taylor and Green's vortex fits a box with frictionless walls exactly, and fades as exp(-2 k^2 nu t).
Result viscous_decay(const Compute& compute, Scale scale) {
  constexpr double viscosity = 0.02;  // The vortex then loses about half its speed in the 2 s of the run.
  constexpr double k = std::numbers::pi;
  sim::Scene scene = planar_water({1, 1}, {1, 1}, scale == Scale::full ? 1.0 / 96 : 1.0 / 16,
                                  {{"gravity.acceleration", 0},
                                   {"water.damping", 0},
                                   {"water.wall_drag", 0},
                                   {"water.viscosity", viscosity},
                                   {"water.sound_speed", 3}});
  const auto flow = [&](glm::dvec3 p) {
    return 0.1 * glm::dvec3(std::sin(k * p.x) * std::cos(k * p.z), 0, -std::cos(k * p.x) * std::sin(k * p.z));
  };
  sim::Particles particles = Trial(compute, scene).particles();
  for (sim::Particle& particle : particles) particle.velocity = flow(particle.position);
  scene.particles = sim::share(particles);
  Trial trial(compute, scene);
  trial.run_until(2.0);
  // x over y is the share of the initial flow that is left. A projection leaves out the particles' random motion.
  glm::dvec2 projection{};
  for (const sim::Particle& p : trial.particles()) {
    projection += glm::dvec2(glm::dot(p.velocity, flow(p.position)), glm::dot(flow(p.position), flow(p.position)));
  }
  const double measured = std::log(projection.y / projection.x) / (2 * k * k * trial.time());
  return {{{"viscosity from a fading vortex: error, %", percent_off(measured, viscosity), 0.0, 10.0}}};
}

double count_inside_walls(const Trial& trial) {
  const sim::Parameters& parameters = trial.simulation.scene().parameters;
  const sim::Box box = sim::solver_box(parameters).value().checked();
  std::vector<sim::Obstacle> obstacles = sim::obstacles_of(trial.simulation.scene());
  for (sim::Obstacle& obstacle : obstacles) obstacle.centre = obstacle.centre_at(trial.time());
  const sim::Particles particles = trial.particles();
  return static_cast<double>(std::count_if(particles.begin(), particles.end(), [&](const sim::Particle& p) {
    return glm::any(glm::lessThan(p.position, box.low)) || glm::any(glm::greaterThan(p.position, box.high)) ||
           std::any_of(obstacles.begin(), obstacles.end(),
                       [&](const auto& solid) { return !solid.clear_of(p.position, 0.0); });
  }));
}

Result walls(const Compute& compute, Scale scale) {
  Result result;
  for (const char* name : {"dam-break", "wave-tank", "hourglass", "ball-pit"}) {
    Trial trial(compute, scene_from(name, {{"particles.count", scale == Scale::full ? 262'144 : 1000}}));
    double escaped = 0.0;
    for (int tenth = 1; tenth <= (scale == Scale::full ? 20 : 10); ++tenth) {
      trial.run_until(0.1 * tenth);
      escaped += count_inside_walls(trial);
    }
    result.findings.push_back(
        {fmt::format("{}: particles out of the tank or in an obstacle", name), escaped, 0.0, 0.0});
  }

  // A layer that touches the ceiling and all four sides must fall freely: walls may not hold water up.
  Trial trial(compute, planar_water({0.2, 1.0}, {0.2, 1.0}, scale == Scale::full ? 0.005 : 0.02,
                                    {{"block.low.z", 0.9}, {"water.wall_drag", 0}}));
  trial.run_until(0.2);
  double slowest = HUGE_VAL;
  for (const sim::Particle& particle : trial.particles()) slowest = std::min(slowest, -particle.velocity.z);
  result.findings.push_back({"water leaving the ceiling: the slowest particle, % of free fall",
                             100.0 * slowest / (earth_gravity * trial.time()), 95.0, 100.1});
  return result;
}

}  // namespace

std::vector<Experiment> water_experiments() {
  return {{"column", column_collapse}, {"still", still_water}, {"viscosity", viscous_decay}, {"walls", walls}};
}

}  // namespace substep::validation
