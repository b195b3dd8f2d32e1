// The tree, against sums over all pairs on the host. Bodies start at rest, so that the velocities after one step of
// length 1 are the accelerations.

#include "support/devices.hpp"
#include "support/newton.hpp"
#include "support/runs.hpp"

namespace substep::test {
namespace {

TEST(Tree, CopesWithCoincidentMasslessAndEscapedBodies) {
  sim::Particles bodies = random_bodies(1500, 5);
  for (std::size_t index = 0; index < 300; ++index) bodies[index].position = bodies[0].position;
  for (std::size_t index = 300; index < 400; ++index) bodies[index].mass = 0.0;
  bodies.back().position = {1e9, -3e8, 0};
  for (const auto& [kind, precision, softening] : {std::tuple{DeviceKind::cpu, "single", "0"},
                                                   {DeviceKind::gpu, "single", "0.05"},
                                                   {DeviceKind::gpu, "double", "0"}}) {
    const sim::Scene scene = scene_holding(
        "collision", bodies,
        {{"dt", "1"}, {"precision", precision}, {"gravity.softening", softening}, {"gravity.theta", "0.3"}});
    const sim::Particles stepped = FlatOut(Compute(posing_as(kind)), scene).to_step(1);
    const Newton newton{.softening = std::stod(softening)};
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      const glm::dvec3 exact = newton.acceleration(bodies, index);
      ASSERT_LT(glm::distance(stepped[index].velocity, exact), 0.01 * glm::length(exact)) << index << " " << precision;
    }
  }
}

TEST(Tree, MeasuresTheEnergy) {
  const sim::Particles bodies = random_bodies(2000, 6);
  FlatOut run(Compute(default_device()), scene_holding("collision", bodies, {{"dt", "1e-6"}}));
  run.to_step(1);
  const Newton newton{.softening = 0.06};
  EXPECT_NEAR(run.diagnostic("energy") / newton.energy(bodies), 1.0, 1e-3);
}

TEST(Tree, MeasuresTheEnergyOfBodiesThatCoincideOrNearly) {
  for (const auto& [clump, width] : {std::pair{2U, 0.0}, {40U, 0.0}, {2U, 1e-4}, {40U, 1e-4}}) {
    sim::Particles bodies = random_bodies(300, 6);
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      bodies[index].position = bodies[index / clump * clump].position + width * bodies[index].velocity;
      bodies[index].velocity = {};
    }
    for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::gpu}) {
      const Settings settings{{"dt", "1e-9"}, {"gravity.softening", "0.01"}, {"gravity.theta", "0.3"}};
      FlatOut run(Compute(posing_as(kind)), scene_holding("collision", bodies, settings));
      run.to_step(1);
      EXPECT_NEAR(run.diagnostic("energy") / Newton{.softening = 0.01}.energy(bodies), 1.0, 1e-3)
          << clump << " together, within " << width;
    }
  }
}

/// Of every `stride`th body's force, on a GPU in double precision.
double worst_tree_error(const sim::Particles& bodies, const char* softening, const char* theta, std::size_t stride) {
  const Settings settings{
      {"dt", "1"}, {"precision", "double"}, {"gravity.softening", softening}, {"gravity.theta", theta}};
  const sim::Particles stepped =
      FlatOut(Compute(posing_as(DeviceKind::gpu)), scene_holding("collision", bodies, settings)).to_step(1);
  double worst = 0.0;
  for (std::size_t index = 0; index < bodies.size(); index += stride) {
    const glm::dvec3 exact = Newton{.softening = std::stod(softening)}.acceleration(bodies, index);
    const double error = glm::distance(stepped[index].velocity, exact) / glm::length(exact);
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

// A pair has no octupole. With it and the cloud each 1/1000 of their distance across, what is left is of order 10^-12,
// and one wrong term would leave 10^-9 or more.
TEST(Tree, TheFarFieldIsRightToThirdOrder) {
  sim::Particles bodies = random_bodies(322, 9);
  for (sim::Particle& body : bodies) body = {.position = 1e-3 * body.position, .mass = 0.0};
  const glm::dvec3 middle(0.48, -0.6, 0.64);
  const glm::dvec3 arm(7e-4, 4e-4, -5e-4);
  bodies[1] = {.position = middle + arm, .mass = 1.0};
  bodies[2] = {.position = middle - arm, .mass = 1.0};
  for (const char* softening : {"0", "0.5"}) {
    const double error = worst_tree_error(bodies, softening, "0.6", 3);
    EXPECT_LT(error, 1e-10) << softening;
    EXPECT_GT(error, 1e-14) << "no series was used";
  }
}

// Nearly every leaf is then opened, which is more than a team's lists hold.
TEST(Tree, GoesOnAfterItsListsAreFull) {
  EXPECT_LT(worst_tree_error(random_bodies(6000, 10), "0", "0.01", 37), 1e-9);
}

}  // namespace
}  // namespace substep::test
