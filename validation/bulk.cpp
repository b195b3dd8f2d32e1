// Many grains. Their mean diameter d and gravity g are both 1, so times are in units of sqrt(d / g), and a fall from a
// height h takes about sqrt(h).

#include "scene/sources/random.hpp"
#include "solvers/granular/granular.hpp"
#include "trial.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace substep::validation {
namespace {

constexpr double grain_density = 2500.0;   // The solver's default, from which it works out the radii.
constexpr double grains_per_volume = 1.1;  // Once settled: a solid fraction of 0.58, over a grain's volume.
// Smallest diameters for loose_grains. Equal spheres tend to crystallise as they flow, and 5% either way hinders that.
constexpr double equal_sizes = 1.0;
constexpr double mixed_sizes = 0.95;

// Grains stacked on a lattice, from `floor` upwards and centred on the z axis. They move at random, so that no trace of
// the lattice is left once they have fallen.
sim::Particles loose_grains(glm::dvec2 footprint, double floor, std::size_t count, double smallest) {
  constexpr double pitch = 1.06;  // Just over the largest diameter, so that none start in contact.
  sim::Random random(7);
  const glm::uvec2 across(footprint / pitch);
  const glm::dvec2 middle = (glm::dvec2(across) - 1.0) / 2.0;
  sim::Particles grains(count);
  for (std::size_t index = 0; index < count; ++index) {
    const glm::dvec3 place(index % across.x, index / across.x % across.y, index / across.x / across.y);
    const double diameter = std::lerp(smallest, 2.0 - smallest, random.uniform());
    grains[index] = {.position = pitch * (place - glm::dvec3(middle, -0.5)) + glm::dvec3(0, 0, floor),
                     .velocity = random.direction(),
                     .mass = sim::grain_mass(diameter / 2, grain_density)};
  }
  return grains;
}

// Grains in a box that is centred on the z axis. Stiffer grains need shorter steps, so these are only stiff enough to
// keep overlaps near 1% under a bed of the given `depth`.
sim::Scene grain_scene(Scale scale, glm::dvec3 box, double depth, sim::Particles grains, Values values,
                       const std::string& text = "") {
  values.insert(values.end(), {{"gravity.acceleration", 1},
                               {"granular.young", 2000 * grain_density * depth},
                               {"granular.impact_speed", 5},  // That of a fall of 12 diameters.
                               {"box.low.x", -box.x / 2},
                               {"box.low.y", -box.y / 2},
                               {"box.high.x", box.x / 2},
                               {"box.high.y", box.y / 2},
                               {"box.high.z", box.z}});
  // Coarser than the default of 25, to save a CPU time. `restitution` and `hertz` test the contacts themselves.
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

// The share of random points that lie in a grain. Grains form layers near a wall, so the points keep 2.5 diameters from
// the walls, and 3.5 from the uneven surface.
double solid_fraction(const sim::Particles& grains, double side) {
  constexpr int samples = 20'000;  // Their standard error is 0.0035.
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

// Smooth spheres settle to random close packing, 0.64 +- 0.02. With a little friction they are still denser than
// flowing ones, which reach 0.605 (Rycroft et al. 2005). With much they stay below close packing, though no looser than
// 0.555 (Onoda and Liniger 1990).
Result packing(const Compute& compute, Scale scale) {
  // Not a whole number of diameters, which would favour a crystal.
  const double side = scale == Scale::full ? 36.3 : 11.8;
  const auto count = static_cast<std::size_t>(1.15 * side * side * side);  // They settle to about a cube.
  Trial trial(compute,
              grain_scene(scale, {side, side, 2.5 * side}, side, loose_grains({side, side}, 0, count, equal_sizes),
                          {{"granular.rolling", 0}, {"granular.restitution", 0.4}}));
  Result result;
  for (const auto& [friction, least, most] : {std::array{0.05, 0.605, 0.66}, {0.5, 0.555, 0.62}}) {
    trial.restart_with("granular.friction", friction);
    trial.run_until(5 * std::sqrt(side));
    result.findings.push_back({fmt::format("solid fraction of equal spheres, with friction {:g}", friction),
                               solid_fraction(trial.particles(), side), least, most});
  }
  return result;
}

double mean_height(const sim::Particles& grains) {
  double sum = 0.0;
  for (const sim::Particle& grain : grains) sum += grain.position.z;
  return sum / static_cast<double>(grains.size());
}

/// The grains in one diameter of a channel's length.
struct ChannelSlice {
  double grains = 0.0;
  double depth = 0.0;  ///< Twice their mean height, which unlike the highest one does not depend on a single grain.
};

std::vector<ChannelSlice> slices_of(const sim::Particles& grains, double channel_length) {
  std::vector<ChannelSlice> slices(static_cast<std::size_t>(std::ceil(channel_length)));
  for (const sim::Particle& grain : grains) {
    ChannelSlice& slice = slices.at(static_cast<std::size_t>(grain.position.x + channel_length / 2));
    slice.grains += 1.0;
    slice.depth += (2.0 * grain.position.z - slice.depth) / slice.grains;
  }
  return slices;
}

// A column of grains settles behind a gate at one end of a channel. The gate vanishes, and the column collapses into a
// wedge. Between walls the same grains make a heap three times as high as on an open floor, so its slope is less noisy.
Result pile(const Compute& compute, Scale scale) {
  // About as high as it is long: a taller column runs out flatter than its grains can stand. Both sizes have the same
  // shape, since the side walls' friction steepens the wedge by an amount that depends on it.
  const double length = scale == Scale::full ? 24 : 12;
  const glm::dvec2 footprint{length, length * 2 / 3};
  const double channel_length = 4 * length;  // Only stray grains reach the far end.
  const auto count = static_cast<std::size_t>(grains_per_volume * footprint.x * footprint.y * length);
  const auto scene_of = [&](double box_length, sim::Particles grains) {
    return grain_scene(scale, {box_length, footprint.y, 2.2 * length}, length / 3, std::move(grains), {});
  };
  const double fall_time = std::sqrt(length);

  Trial behind_gate(compute, scene_of(length, loose_grains(footprint, 0, count, mixed_sizes)));
  behind_gate.run_until(2.5 * fall_time);
  sim::Particles column = behind_gate.particles();
  const double column_height = 2.0 * mean_height(column);
  for (sim::Particle& grain : column) grain.position.x -= (channel_length - length) / 2;

  // The front stops after about four fall times, and the surface has settled by six.
  Trial released(compute, scene_of(channel_length, std::move(column)));
  released.run_until(6 * fall_time);
  const double settled_height = mean_height(released.particles());
  released.run_until(12 * fall_time);
  const sim::Particles wedge = released.particles();

  Curve outline{"Substep", {}, true};
  std::vector<glm::dvec2> flank;
  // The front is ragged, so a slice with fewer grains than this counts as partly covered. It is a single layer at the
  // small size, and the same share of the column's height at any other.
  const double grains_that_cover = footprint.y * length / 12;
  double covered_length = 0.0;
  for (const ChannelSlice& slice : slices_of(wedge, channel_length)) {
    const glm::dvec2 point{static_cast<double>(outline.points.size()) + 0.5, slice.depth};
    outline.points.push_back(point);
    // The straight part, between the flat top and the thin toe.
    if (point.x > 0.4 * length && point.x < 1.6 * length) flank.push_back(point);
    covered_length += std::min(slice.grains / grains_that_cover, 1.0);
  }
  // The lower bound of the slope lies above the 18 degrees of spheres that roll freely. The run-out is 1.2 for sand
  // (Lube et al. 2005) and 1.8 for glass beads (Lajeunesse et al. 2005), and its bounds lie 0.2 beyond those.
  return {{{"slope of a collapsed column, degrees", -glm::degrees(std::atan(slope_of(flank))), 20.0, 40.0},
           {"height kept over as long again, %", 100.0 * mean_height(wedge) / settled_height, 99.0, 100.1},
           {"run-out past the gate, in heights of the column", (covered_length - length) / column_height, 1.0, 2.0}},
          {"distance from the back wall, diameters", "depth, diameters", {outline}}};
}

// The rate at which grains fall through a round hole in a thin floor. It is measured from when the bed has settled
// until 45% have left, since the rate is constant only while the bed is deep.
double discharge_rate(const Compute& compute, Scale scale, double hole) {
  const double side = (scale == Scale::full ? 2.5 : 1.6) * hole;
  const double bed = (scale == Scale::full ? 4.0 : 2.6) * hole;
  const double floor = 0.75 * bed;  // Leaves room below for the grains that fall.
  const auto count = static_cast<std::size_t>(grains_per_volume * side * side * bed);
  const std::string plate =
      fmt::format("[obstacles.plate]\nshape = 'funnel'\ncentre = [0, 0, {0}]\nheight = 0.5\nradius = {1}\nneck = {1}",
                  floor, hole / 2);
  Trial trial(compute, grain_scene(scale, {side, side, floor + 1.7 * bed}, bed / 4,
                                   loose_grains({side, side}, floor + 0.3, count, mixed_sizes),
                                   {{"granular.rolling", 0}, {"granular.restitution", 0.3}}, plate));
  constexpr int longest_run = 2000;  // Ends the run if the hole jams.
  std::vector<glm::dvec2> fallen;
  for (int moment = static_cast<int>(2 * std::sqrt(bed)); moment < longest_run; ++moment) {
    trial.run_until(moment);
    const sim::Particles grains = trial.particles();
    const auto below = static_cast<double>(
        std::count_if(grains.begin(), grains.end(), [&](const sim::Particle& g) { return g.position.z < floor; }));
    fallen.emplace_back(trial.time(), below);
    if (below > 0.45 * static_cast<double>(count)) break;
  }
  return slope_of(fallen);
}

// By Beverloo's law, the rate goes as (D - 1.5d)^2.5 for a hole of diameter D. Holes under about 5d jam.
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
