// Whole runs against published results.

#include "support/devices.hpp"
#include "support/newton.hpp"
#include "support/runs.hpp"

#include <fmt/format.h>

namespace substep::test {
namespace {

// Chenciner and Montgomery's orbit, with C. Simo's values.
double figure_eight_gap(std::uint64_t steps) {
  constexpr double period = 6.32591398;
  sim::Scene scene = scene_with("plummer", {{"precision", "double"}, {"gravity.softening", "0"}});
  scene.parameters.set("dt", period / static_cast<double>(steps));
  scene.particles = sim::share({{{0.97000436, -0.24308753, 0}, {0.466203685, 0.43236573, 0}, 1},
                                {{-0.97000436, 0.24308753, 0}, {0.466203685, 0.43236573, 0}, 1},
                                {{0, 0, 0}, {-0.93240737, -0.86473146, 0}, 1}});
  FlatOut run(Compute(default_device()), scene);
  const sim::Particles bodies = run.to_step(steps);
  EXPECT_NEAR(run.diagnostic("energy"), -1.28714199, 1e-6);
  double gap = 0.0;
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    gap = std::max(gap, glm::distance(bodies[index].position, scene.particles->at(index).position));
  }
  return gap;
}

double half_mass_radius(sim::Particles bodies) {
  sim::centre_on_mass(bodies);
  std::vector<double> radii;
  for (const sim::Particle& body : bodies) radii.push_back(glm::length(body.position));
  return median(radii);
}

TEST(Orbits, TheFigureEightCloses) {
  EXPECT_LT(figure_eight_gap(10'000), 1e-4);
}

TEST(Orbits, HalfTheTimeStepGivesAQuarterOfTheError) {
  EXPECT_NEAR(figure_eight_gap(500) / figure_eight_gap(1000), 4.0, 0.1);
}

// In Henon units the energy is -1/4, the half-mass radius 0.768571, and the crossing time 2.83.
TEST(Orbits, APlummerSphereKeepsItsEnergyAndSize) {
  const Newton newton{.softening = 0.02};
  FlatOut run(Compute(default_device()), scene_with("plummer", {{"particles.count", "4096"}, {"dt", "0.01"}}));
  const sim::Particles before = run.to_step(0);
  EXPECT_NEAR(newton.energy(before), -0.25, 0.01);
  EXPECT_NEAR(half_mass_radius(before), 0.768571, 0.03);

  const sim::Particles after = run.to_step(577);
  EXPECT_NEAR(newton.energy(after) / newton.energy(before), 1.0, 1e-3);
  EXPECT_NEAR(half_mass_radius(after), 0.768571, 0.04);
  EXPECT_NEAR(run.diagnostic("energy") / newton.energy(after), 1.0, 1e-3);
  EXPECT_LT(std::abs(run.diagnostic("energy_drift")), 1e-3);
  EXPECT_LT(run.diagnostic("momentum_drift"), 1e-5);
}

TEST(Orbits, ATooLongTimeStepShowsAsDrift) {
  const Newton newton{.softening = 0.02};
  FlatOut run(Compute(default_device()), scene_with("plummer", {{"particles.count", "300"}, {"dt", "0.5"}}));
  const double before = newton.energy(run.to_step(0));
  const double drift = (newton.energy(run.to_step(97)) - before) / std::abs(before);
  EXPECT_GT(drift, 0.1);
  EXPECT_NEAR(run.diagnostic("energy_drift"), drift, 0.1 * drift);
}

// Hairer, Lubich and Wanner's outer planets. Jupiter's year is 4,333 days.
TEST(Orbits, TheSolarSystemKeepsItsEnergyAndJupiterComesRound) {
  FlatOut run(Compute(default_device()), scene_with("solar-system", {{"dt", "0.1"}}));
  const sim::Particles before = run.to_step(0);
  const sim::Particles after = run.to_step(43'330);
  EXPECT_NEAR(Newton{.constant = 2.95912208286e-4}.energy(after), -3.21545318e-8, 1e-15);
  EXPECT_LT(glm::distance(after[1].position - after[0].position, before[1].position), 0.05);
}

// With fewer bodies, close passes by the heavy halo particles swell the disc: by 18% in a turn at 4,096.
TEST(Orbits, TheGalaxyHoldsTogetherForATurn) {
  FlatOut run(Compute(default_device()), scene_with("galaxy", {{"particles.count", "12288"}, {"dt", "0.04"}}));
  const auto shape = [](const sim::Particles& bodies) {
    std::vector<double> radii;
    std::vector<double> heights;
    for (const sim::Particle& body : bodies) {
      if (body.look.population() == snapshot::Population::halo) continue;
      radii.push_back(std::hypot(body.position.x, body.position.y));
      heights.push_back(std::abs(body.position.z));
    }
    return std::pair{median(radii), median(heights)};
  };
  const double radius = shape(run.to_step(0)).first;
  const auto [later_radius, later_height] = shape(run.to_step(350));
  EXPECT_NEAR(later_radius / radius, 1.0, 0.15);
  EXPECT_LT(later_height, 0.2 * radius);
}

TEST(Orbits, BodiesFarFromTheOriginKeepTheirDifferences) {
  sim::Scene scene = scene_with("plummer", {});
  sim::Particles bodies = random_bodies(100, 4);
  scene.particles = sim::share(bodies);
  const Compute compute(default_device());
  const sim::Particles near = FlatOut(compute, scene).to_step(10);
  const glm::dvec3 offset{4.5e5, 5.4e6, 100.0};
  for (sim::Particle& body : bodies) body.position += offset;
  scene.particles = sim::share(bodies);
  const sim::Particles far = FlatOut(compute, scene).to_step(10);
  for (std::size_t index = 0; index < near.size(); ++index) {
    EXPECT_LT(glm::distance(far[index].position - offset, near[index].position), 1e-4);
  }
}

}  // namespace
}  // namespace substep::test
