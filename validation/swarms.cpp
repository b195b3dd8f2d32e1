// The neighbour grid against a search of all pairs, and the order of a flock against its noise.

#include "trial.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <random>

namespace substep::validation {
namespace {

// Each particle records its set of neighbours as their number and the sum of a hash of their indices.
constexpr const char* neighbour_scene = R"(
arrays.found = "uint2"
kernel.steps = "find"
kernel.source = """
kernel void find(NEIGHBOURS, global const real4* position, global uint2* found, uint count) {
  if (get_global_id(0) >= count) return;
  const uint i = NEARBY_PARTICLE(get_global_id(0));
  uint2 sums = 0;
  FOR_EACH_NEIGHBOUR(position[i].xyz, j, offset) sums += (uint2)(1, (j + 1) * (j + 7) * 2654435761u);
  found[i] = sums;
}""")";

// How many particles get the wrong neighbours, in a box of random shape. Coordinates are whole numbers and the squared
// radius is half-way between two, so rounding cannot move a point across the radius.
double wrong_neighbour_sets(const Compute& compute, std::size_t count, bool periodic, std::mt19937& random) {
  const auto random_below = [&](double limit) { return std::floor(limit * static_cast<double>(random()) / 0x1p32); };
  const glm::dvec3 size{60 + random_below(900), 60 + random_below(400), 60 + random_below(200)};
  // Up to 4.5 mean spacings, and less than 28, since a periodic box must be over two radii across.
  const double radius2 =
      0.5 +
      random_below(std::min(780.0, 20 * std::pow(size.x * size.y * size.z / static_cast<double>(count), 2.0 / 3)));
  // Every fourth point lies close to an earlier one, or on it. The others may be up to 10 outside the box.
  sim::Particles points(count);
  for (std::size_t index = 0; index < count; ++index) {
    points[index].position =
        index % 4 == 3
            ? points[index / 16].position + glm::dvec3{random_below(9), random_below(3), random_below(3)}
            : glm::dvec3{random_below(size.x + 20), random_below(size.y + 20), random_below(size.z + 20)} - 10.0;
  }
  sim::Scene scene = scene_from(neighbour_scene, {{"neighbours.radius", std::sqrt(radius2)},
                                                  {"box.low.x", 0},
                                                  {"box.low.y", 0},
                                                  {"box.low.z", 0},
                                                  {"box.high.x", size.x},
                                                  {"box.high.y", size.y},
                                                  {"box.high.z", size.z}});
  scene.parameters.set("neighbours.periodic", periodic ? "true" : "false");
  scene.particles = sim::share(points);
  Trial trial(compute, scene);
  trial.run_steps(2);

  const std::vector<sim::Column> found = trial.simulation.read_particles().columns;
  double wrong = 0.0;
  constexpr std::size_t most_checked = 2000;  // Each costs the host a pass over all the points.
  for (std::size_t index = 0; index < count; index += count / most_checked + 1) {
    glm::uvec2 sums{};
    for (std::uint32_t other = 0; other < count; ++other) {
      glm::dvec3 offset = glm::abs(points[other].position - points[index].position);
      if (periodic) offset = glm::min(offset, glm::abs(offset - size));
      if (glm::dot(offset, offset) < radius2) sums += glm::uvec2(1, (other + 1) * (other + 7) * 2654435761U);
    }
    wrong += glm::dvec2(sums) == glm::dvec2(found[0].values[index], found[1].values[index]) ? 0 : 1;
  }
  return wrong;
}

Result neighbour_sets(const Compute& compute, Scale scale) {
  std::mt19937 random(11);  // NOLINT(cert-msc32-c,cert-msc51-cpp): experiments repeat exactly.
  Result result;
  // No count is a multiple of a work-group, and the small ones all pad to 2,048, so they share one compiled program.
  for (const bool periodic : {false, true}) {
    double wrong = scale == Scale::full ? wrong_neighbour_sets(compute, 300'007, periodic, random) : 0.0;
    for (std::size_t round = 0; round < 4; ++round)
      wrong += wrong_neighbour_sets(compute, 1793 + 60 * round, periodic, random);
    result.findings.push_back(
        {fmt::format("{} box: sets that differ from brute force", periodic ? "periodic" : "open"), wrong, 0.0, 0.0});
  }
  return result;
}

// With little noise a flock comes to fly one way, and with much it stays in disorder.
Result flock_order(const Compute& compute, Scale scale) {
  const bool full = scale == Scale::full;
  Trial trial(compute, scene_from("flock", {{"particles.count", full ? 262'144 : 800}, {"dt", 0.01}}));
  Curve order{"Substep"};
  for (const double noise : full ? std::vector{0.2, 0.6, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0} : std::vector{0.2, 6.0}) {
    trial.restart_with("flock.noise", noise);
    trial.run_until(full ? 60.0 : 12.0);
    glm::dvec3 heading{};
    for (const sim::Particle& bird : trial.particles()) heading += glm::normalize(bird.velocity);
    order.points.emplace_back(noise, glm::length(heading) / static_cast<double>(trial.simulation.count()));
  }
  return {{{"order at noise 0.2", order.points.front().y, 0.8, 1.0},
           {"order at noise 6", order.points.back().y, 0.0, 0.15}},
          {"noise, 1/s", "length of the mean heading", {order}}};
}

}  // namespace

std::vector<Experiment> swarm_experiments() {
  return {{"neighbours", neighbour_sets}, {"flock", flock_order}};
}

}  // namespace substep::validation
