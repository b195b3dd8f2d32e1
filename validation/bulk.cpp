// Many grains. Lengths are in diameters, and times in those that it takes gravity to move a grain by about one.

#include "granular/granular.hpp"
#include "sources/random.hpp"
#include "trial.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace substep::validation {
namespace {

constexpr double grain_density = 2500.0;

// On a lattice in a box that is centred on the z axis, moving at random so that no trace of the lattice stays.
sim::Particles loose_grains(double side, double floor, std::size_t count, double smallest) {
  constexpr double pitch = 1.06;
  sim::Random random(7);
  const auto across = static_cast<std::size_t>(side / pitch);
  sim::Particles grains(count);
  for (std::size_t index = 0; index < count; ++index) {
    const glm::dvec3 place(index % across, index / across % across, index / across / across);
    const double middle = static_cast<double>(across - 1) / 2;
    const double diameter = std::lerp(smallest, 2.0 - smallest, random.uniform());
    grains[index] = {.position = pitch * (place - glm::dvec3(middle, middle, -0.5)) + glm::dvec3(0, 0, floor),
                     .velocity = random.direction(),
                     .mass = sim::grain_mass(diameter / 2, grain_density)};
  }
  return grains;
}

// The grains are as stiff as keeps overlaps near 1% at the `depth` of the bed.
sim::Scene grain_scene(Scale scale, glm::dvec3 box, double depth, sim::Particles grains, Values values,
                       const std::string& text = "") {
  values.insert(values.end(), {{"gravity.acceleration", 1},
                               {"granular.young", 2000 * grain_density * depth},
                               {"granular.impact_speed", 5},
                               {"box.low.x", -box.x / 2},
                               {"box.low.y", -box.y / 2},
                               {"box.high.x", box.x / 2},
                               {"box.high.y", box.y / 2},
                               {"box.high.z", box.z}});
  if (scale == Scale::small) values.emplace_back("granular.contact_steps", 10);
  sim::Scene scene = scene_from("solver = 'granular'\n" + text, values);
  scene.particles = sim::share(std::move(grains));
  return scene;
}

double top_of(const sim::Particles& grains) {
  double top = 0.0;
  for (const sim::Particle& grain : grains) top = std::max(top, grain.position.z + 0.5);
  return top;
}

// The share of random points that lie in a grain, 2.5 diameters or more from the walls and the surface.
double solid_fraction(const sim::Particles& grains, double side) {
  constexpr int samples = 20'000;
  const glm::dvec3 inner(side - 5, side - 5, top_of(grains) - 6);
  sim::Random random(3);
  int inside = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const glm::dvec3 point =
        inner * glm::dvec3{random.uniform() - 0.5, random.uniform() - 0.5, random.uniform()} + glm::dvec3(0, 0, 2.5);
    const auto holds = [&](const sim::Particle& grain) {
      return glm::dot(grain.position - point, grain.position - point) < 0.25;
    };
    inside += std::any_of(grains.begin(), grains.end(), holds) ? 1 : 0;
  }
  return inside / double{samples};
}

Result packing(const Compute& compute, Scale scale) {
  const double side = scale == Scale::full ? 36.3 : 11.8;
  const auto count = static_cast<std::size_t>(1.15 * side * side * side);
  Trial trial(compute, grain_scene(scale, {side, side, 2.5 * side}, side, loose_grains(side, 0, count, 1.0),
                                   {{"granular.rolling", 0}, {"granular.restitution", 0.4}}));
  Result result;
  for (const double friction : {0.05, 0.5}) {
    trial.restart_with("granular.friction", friction);
    trial.run_until(5 * std::sqrt(side));
    result.findings.push_back({fmt::format("solid fraction of equal spheres, with friction {:g}", friction),
                               solid_fraction(trial.particles(), side), 0.555, 0.66});
  }
  return result;
}

// A squat block slumps to a heap at rest. A tall one would run out flatter than its grains can stand.
Result pile(const Compute& compute, Scale scale) {
  const double side = scale == Scale::full ? 60 : 15;
  const auto count = static_cast<std::size_t>(0.42 * side * side * side);
  Trial trial(compute,
              grain_scene(scale, {4 * side, 4 * side, side}, side / 3, loose_grains(side, 0, count, 0.95), {}));
  const auto mean_height = [&] {
    double sum = 0.0;
    for (const sim::Particle& grain : trial.particles()) sum += grain.position.z;
    return sum / static_cast<double>(count);
  };
  trial.run_until(6 * std::sqrt(side));
  const double settled = mean_height();
  trial.run_until(12 * std::sqrt(side));

  Curve outline{"the highest grain in each ring", std::vector<glm::dvec2>(static_cast<std::size_t>(1.5 * side))};
  for (std::size_t ring = 0; ring < outline.points.size(); ++ring)
    outline.points[ring].x = static_cast<double>(ring) + 0.5;
  for (const sim::Particle& grain : trial.particles()) {
    const auto ring = static_cast<std::size_t>(std::hypot(grain.position.x, grain.position.y));
    if (ring < outline.points.size()) outline.points[ring].y = std::max(outline.points[ring].y, grain.position.z + 0.5);
  }
  std::vector<glm::dvec2> flank;
  std::copy_if(outline.points.begin(), outline.points.end(), std::back_inserter(flank),
               [&](glm::dvec2 p) { return p.x > 0.3 * side && p.x < 0.8 * side; });
  return {{{"slope of a slumped block, degrees", -glm::degrees(std::atan(slope_of(flank))), 15.0, 40.0},
           {"height kept over as long again, %", 100.0 * mean_height() / settled, 99.0, 100.1}},
          {"distance from the axis, diameters", "height, diameters", {outline}}};
}

// Grains a unit of time, through a round hole in a thin floor, from when the flow has set in until the bed runs low.
double discharge_rate(const Compute& compute, Scale scale, double hole) {
  const double side = (scale == Scale::full ? 2.5 : 1.6) * hole;
  const double bed = (scale == Scale::full ? 4.0 : 2.6) * hole;
  const double floor = 0.75 * bed;
  const auto count = static_cast<std::size_t>(1.1 * side * side * bed);
  const std::string plate =
      fmt::format("[obstacles.plate]\nshape = 'funnel'\ncentre = [0, 0, {0}]\nheight = 0.5\nradius = {1}\nneck = {1}",
                  floor, hole / 2);
  Trial trial(compute,
              grain_scene(scale, {side, side, floor + 1.7 * bed}, bed / 4, loose_grains(side, floor + 0.3, count, 0.95),
                          {{"granular.rolling", 0}, {"granular.restitution", 0.3}}, plate));
  std::vector<glm::dvec2> fallen;
  for (int moment = static_cast<int>(2 * std::sqrt(bed)); moment < 2000; ++moment) {
    trial.run_until(moment);
    const sim::Particles grains = trial.particles();
    const auto below = static_cast<double>(
        std::count_if(grains.begin(), grains.end(), [&](const sim::Particle& g) { return g.position.z < floor; }));
    fallen.emplace_back(trial.time(), below);
    if (below > 0.45 * static_cast<double>(count)) break;
  }
  return slope_of(fallen);
}

Result discharge(const Compute& compute, Scale scale) {
  Curve measured{"Substep", {}, true};
  for (const double hole : scale == Scale::full ? std::vector{6.0, 8.0, 11.0, 15.0, 20.0} : std::vector{6.0, 10.0}) {
    measured.points.emplace_back(std::log10(hole - 1.5), std::log10(discharge_rate(compute, scale, hole)));
  }
  // Beverloo's constant of 0.58, at a solid fraction of 0.6, over the volume of a grain.
  const double offset = std::log10(0.58 * 0.6 / sim::grain_mass(0.5, 1.0));
  Curve law{"Beverloo et al., C = 0.58"};
  for (const glm::dvec2 point : measured.points) law.points.emplace_back(point.x, offset + 2.5 * point.x);
  return {{{"power of (D - 1.5d) in the discharge", slope_of(measured.points), 2.3, 2.7}},
          {"log10 of (D - 1.5d) / d", "log10 of grains per sqrt(d / g)", {measured, law}}};
}

}  // namespace

std::vector<Experiment> bulk_experiments() {
  return {{"packing", packing}, {"pile", pile}, {"discharge", discharge}};
}

}  // namespace substep::validation
