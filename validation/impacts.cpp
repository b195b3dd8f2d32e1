// Single impacts with no gravity, after Chung and Ooi (2011), with the solver's default count of steps for a contact.

#include "solvers/granular/granular.hpp"
#include "trial.hpp"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace substep::validation {
namespace {

struct Material {
  const char* name;
  double young;  ///< Young's modulus, in Pa.
  double poisson;
  double density;  ///< kg/m^3
  double radius;   ///< m
};

constexpr Material alumina{"aluminium oxide", 3.8e11, 0.23, 4000, 0.0025};
constexpr double alumina_speed = 3.9;       // m/s, in both Chung and Ooi's test and Kharaz's measurements.
constexpr std::uint64_t impact_steps = 80;  // Three times the 25 of a head-on contact, since slower ones last longer.
constexpr double starting_gap = 1e-4;       // In radii: the spheres start apart, and touch within the first step or so.

sim::Particle sphere_of(const Material& material, glm::dvec3 position, glm::dvec3 velocity) {
  return {position, velocity, sim::grain_mass(material.radius, material.density)};
}

// The floor is at z = 0.
sim::Scene impact_scene(const Material& material, double speed, sim::Particles spheres, Values values) {
  const double side = 40 * material.radius;  // Room for the row of spheres in `oblique`.
  values.insert(values.end(), {{"granular.young", material.young},
                               {"granular.poisson", material.poisson},
                               {"granular.density", material.density},
                               {"granular.impact_speed", speed},
                               {"granular.rolling", 0},
                               {"gravity.acceleration", 0},
                               {"box.low.x", -side},
                               {"box.low.y", -side},
                               {"box.high.x", side},
                               {"box.high.y", side},
                               {"box.high.z", side}});
  sim::Scene scene = scene_from("solver = 'granular'", values);
  scene.particles = sim::share(std::move(spheres));
  return scene;
}

// The first sphere flies down, onto the floor or onto a second one that flies up. They close at `speed`.
sim::Scene head_on(const Material& material, double speed, bool on_floor) {
  const double r = material.radius;
  const double gap = starting_gap * r;
  sim::Particles spheres{sphere_of(material, {0, 0, r + gap}, {0, 0, -speed})};
  if (!on_floor)
    spheres = {sphere_of(material, {0, 0, 5 * r + gap}, {0, 0, -speed / 2}),
               sphere_of(material, {0, 0, 3 * r}, {0, 0, speed / 2})};
  return impact_scene(material, speed, spheres, {{"granular.restitution", 1}});
}

Result hertz_impacts(const Compute& compute, Scale /*scale*/) {
  struct Case {
    Material material;
    bool on_floor;
    double speed;     ///< m/s
    double force;     ///< The peak of Hertz's exact solution, in N.
    double duration;  ///< Its contact time, in s.
  };
  Result result{.plot = {.x_label = "time / Hertz's contact time", .y_label = "force / Hertz's peak force"}};
  for (const Case& impact : {Case{{"glass", 4.8e10, 0.2, 2800, 0.01}, false, 20, 10697, 4.0339e-5},
                             Case{{"limestone", 2e10, 0.25, 2500, 0.01}, false, 20, 7108.2, 5.4201e-5},
                             Case{{"aluminium alloy", 7e10, 0.3, 2699, 0.1}, true, 0.2, 11370, 7.3166e-4},
                             Case{{"magnesium alloy", 4e10, 0.35, 1800, 0.1}, true, 0.2, 7232.7, 7.6707e-4}}) {
    Trial trial(compute, head_on(impact.material, impact.speed, impact.on_floor));
    const sim::Particle first = trial.particles()[0];
    const double gap = starting_gap * impact.material.radius;
    const double touch = gap / impact.speed;
    Curve curve{impact.material.name, {}, true};
    double peak = 0.0;
    sim::Particle last = first;
    while (trial.time() < touch + 1.1 * impact.duration) {
      const double moment = trial.time();
      trial.run_steps(1);
      const sim::Particle now = trial.particles()[0];
      const double force = now.mass * (now.velocity.z - std::exchange(last, now).velocity.z) / trial.time_step();
      peak = std::max(peak, force);
      curve.points.emplace_back((moment - touch) / impact.duration, force / impact.force);
    }
    // The contact ended at the height where it began, and the speed has been constant since. That dates its end more
    // finely than a step.
    const double parting =
        trial.time() - (last.position.z - (first.position.z + first.velocity.z * touch)) / last.velocity.z;
    result.findings.push_back(
        {fmt::format("{}: peak force error, %", curve.label), percent_off(peak, impact.force), 0.0, 2.0});
    result.findings.push_back({fmt::format("{}: contact time error, %", curve.label),
                               percent_off(parting - touch, impact.duration), 0.0, 2.0});
    result.plot.curves.push_back(curve);
  }
  return result;
}

Result restitution(const Compute& compute, Scale /*scale*/) {
  Result result{.plot = {"restitution put in", "restitution that comes back", {{"exact", {{0, 0}, {1, 1}}}}}};
  const auto measure = [&](const Material& material, bool on_floor, const char* model) {
    sim::Scene scene = head_on(material, alumina_speed, on_floor);
    scene.parameters.set("granular.model", model);
    Trial trial(compute, scene);
    Curve curve{fmt::format("{}, {}, {}", model, material.name, on_floor ? "on a plane" : "a pair"), {}, true};
    double worst = 0.0;
    for (const double given : {0.2, 0.4, 0.6, 0.8, 1.0}) {
      trial.restart_with("granular.restitution", given);
      const double before = trial.particles()[0].velocity.z;
      trial.run_steps(impact_steps);
      curve.points.emplace_back(given, -trial.particles()[0].velocity.z / before);
      worst = std::max(worst, percent_off(curve.points.back().y, given));
    }
    result.findings.push_back({curve.label + ": worst error, %", worst, 0.0, 2.0});
    result.plot.curves.push_back(curve);
  };
  measure(alumina, true, "hertz");
  measure({"cast iron", 1e11, 0.25, 7000, 0.0025}, true, "hertz");
  measure(alumina, false, "hertz");
  measure(alumina, false, "linear");
  return result;
}

// Kharaz, Gorham and Salman (2001), as the Lethe project digitised them: degrees from the normal, and the restitution.
Result oblique_impacts(const Compute& compute, Scale /*scale*/) {
  const Curve kharaz{"Kharaz, Gorham and Salman",
                     {{1.84, 0.79344},
                      {3.703, 0.74533},
                      {9.496, 0.67257},
                      {20.012, 0.59691},
                      {30.127, 0.68756},
                      {39.382, 0.77148},
                      {49.694, 0.84761},
                      {60.02, 0.90142}},
                     true};
  // One sphere for every third degree from 1 to 64, in a row with three radii between centres so that none meet.
  sim::Particles spheres;
  for (int index = 0; index < 22; ++index) {
    const double angle = glm::radians(1.0 + 3.0 * index);
    spheres.push_back(sphere_of(alumina, glm::dvec3(0, 3 * (index - 11), 1 + starting_gap) * alumina.radius,
                                alumina_speed * glm::dvec3(std::sin(angle), 0, -std::cos(angle))));
  }
  Trial trial(compute, impact_scene(alumina, alumina_speed, spheres,
                                    {{"granular.friction", 0.092}, {"granular.restitution", 0.98}}));
  trial.run_steps(impact_steps);
  Curve simulated{"Substep"};
  for (const sim::Particle& after : trial.particles()) {
    const std::size_t index = simulated.points.size();
    simulated.points.emplace_back(1 + 3 * index, after.velocity.x / spheres[index].velocity.x);
  }
  // Below about 30 degrees the contact sticks for part of the impact, and Hertz-Mindlin models miss the measurements.
  double worst = 0.0;
  for (const glm::dvec2 point : kharaz.points) {
    if (point.x > 35.0) worst = std::max(worst, std::abs(interpolate(simulated.points, point.x) - point.y));
  }
  return {{{"tangential restitution above 35 degrees: worst difference", worst, 0.0, 0.03}},
          {"degrees from the normal", "tangential restitution", {kharaz, simulated}}};
}

}  // namespace

std::vector<Experiment> impact_experiments() {
  return {{"hertz", hertz_impacts}, {"restitution", restitution}, {"oblique", oblique_impacts}};
}

}  // namespace substep::validation
