// Every gravity kernel against a double-precision sum on the host. Bodies start at rest, so that the velocities after
// one step of length 1 are the accelerations.

#include "solvers/gravity/tiling.hpp"
#include "support/devices.hpp"
#include "support/newton.hpp"
#include "support/runs.hpp"

#include <fmt/format.h>

namespace substep::test {
namespace {

constexpr std::size_t most_checked = 200;

struct Case {
  DeviceKind kernel;
  const char* precision;
  std::size_t count;
  double softening;
};

void check_forces(const DeviceInfo& device, const Case& wanted, const sim::Particles& bodies) {
  const Newton newton{.constant = 0.75, .softening = wanted.softening};
  sim::Scene scene =
      scene_with("plummer", {{"precision", wanted.precision}, {"dt", "1"}, {"gravity.constant", "0.75"}});
  scene.parameters.set("gravity.softening", wanted.softening);
  scene.particles = sim::share(bodies);
  const sim::Particles stepped = FlatOut(Compute(device), scene).to_step(1);

  std::vector<double> errors;
  const std::size_t stride = bodies.size() / most_checked + 1;
  for (std::size_t index = (bodies.size() - 1) % stride; index < bodies.size(); index += stride) {
    const glm::dvec3 exact = newton.acceleration(bodies, index);
    errors.push_back(glm::distance(stepped[index].velocity, exact) / std::max(glm::length(exact), 1e-300));
    ASSERT_TRUE(std::isfinite(errors.back())) << "body " << index;
  }
  const bool single = std::string(wanted.precision) == "single";
  const double bound = !single ? 1e-12 : wanted.kernel == DeviceKind::cpu ? 1e-3 : 1e-5;
  EXPECT_LE(median(errors), bound);
  EXPECT_LE(*std::max_element(errors.begin(), errors.end()), 20 * bound);
}

void check_forces(const Case& wanted) {
  SCOPED_TRACE(fmt::format("{} bodies, softening {}", wanted.count, wanted.softening));
  check_forces(posing_as(wanted.kernel), wanted, random_bodies(wanted.count, 1));
}

class Forces : public testing::TestWithParam<std::tuple<DeviceKind, const char*>> {
 protected:
  static Case at(std::size_t count, double softening = 0.05) {
    return {std::get<0>(GetParam()), std::get<1>(GetParam()), count, softening};
  }
};
INSTANTIATE_TEST_SUITE_P(Gravity, Forces,
                         testing::Combine(testing::Values(DeviceKind::cpu, DeviceKind::gpu),
                                          testing::Values("single", "double")),
                         [](const auto& test) {
                           return fmt::format("{}_{}", name(std::get<0>(test.param)), std::get<1>(test.param));
                         });

// Small enough for Oclgrind.
TEST_P(Forces, InSmallSystems) {
  for (const std::size_t count : {1U, 7U, 33U, 259U}) check_forces(at(count));
  DeviceInfo cramped = posing_as(at(0).kernel);
  cramped.memory_bytes = 400'000;  // So that tiles share lanes.
  check_forces(cramped, at(259, 0.0), random_bodies(259, 1));
}

TEST_P(Forces, AtAwkwardCounts) {
  for (const std::size_t count : {1025U, 4099U, 16'411U}) check_forces(at(count));
  if (default_device().kind == DeviceKind::gpu && at(0).kernel == DeviceKind::gpu) check_forces(at(300'007));
}

TEST_P(Forces, WhenLanesAreSharedForLackOfMemory) {
  DeviceInfo device = posing_as(at(0).kernel);
  device.memory_bytes = 6U << 20U;
  const sim::Tiling tiling = sim::choose_tiling(9001, device, sizeof(float));
  ASSERT_LT(tiling.lanes, tiling.chunks);
  check_forces(device, at(9001), random_bodies(9001, 2));
}

TEST_P(Forces, CoincidentBodiesDoNotPullOnEachOther) {
  for (const std::size_t count : {7U, 259U}) {
    sim::Particles bodies = random_bodies(count, 3);
    bodies[2].position = bodies[4].position = bodies.back().position;
    check_forces(posing_as(at(0).kernel), at(count, 0.0), bodies);
  }
}

// With so many compute units, a step of up to 4,224 bodies is one launch, or 2,112 in double precision.
DeviceInfo large_gpu() {
  DeviceInfo device = posing_as(DeviceKind::gpu);
  device.compute_units = 132;
  return device;
}

TEST(OneLaunchForces, InSmallSystems) {
  sim::Particles bodies = random_bodies(259, 1);
  bodies[2].position = bodies[100].position;
  check_forces(large_gpu(), {DeviceKind::gpu, "single", bodies.size(), 0.0}, bodies);
}

TEST(OneLaunchForces, AtAwkwardCounts) {
  for (const Case& wanted : {Case{DeviceKind::gpu, "single", 4099, 0.05}, {DeviceKind::gpu, "double", 1501, 0.05}})
    check_forces(large_gpu(), wanted, random_bodies(wanted.count, 1));
}

// A change after an odd number of steps starts the turns of the midpoints again.
TEST(OneLaunchForces, StepAsTheTiledKernelsDoAndMeasureTheEnergy) {
  const sim::Scene scene = scene_with("plummer", {{"particles.count", "700"}, {"precision", "double"}});
  FlatOut ours(Compute(large_gpu()), scene);
  FlatOut tiled(Compute(posing_as(DeviceKind::cpu)), scene);
  ASSERT_EQ(ours.simulation.workload().phases().size(), 1U);
  for (FlatOut* run : {&ours, &tiled}) {
    run->to_step(5);
    run->pacer.post(run->simulation.adjust("dt", 0.001));
  }
  const sim::Particles expected = tiled.to_step(40);
  const sim::Particles stepped = ours.to_step(40);
  for (std::size_t i = 0; i < stepped.size(); ++i)
    ASSERT_LT(glm::distance(stepped[i].position, expected[i].position), 1e-12) << i;
  EXPECT_NEAR(ours.diagnostic("energy") / Newton{.softening = 0.02}.energy(stepped), 1.0, 1e-4);
}

// Only NVIDIA's driver gets chained steps. A slice is always a launch of its own.
TEST(OneLaunchForces, ChainedStepsGiveTheStateOfSingleOnes) {
  DeviceInfo device = large_gpu();
  if (on_pocl()) device.platform = "NVIDIA in name only";
  const Compute compute(device);
  const sim::Scene scene = scene_with("plummer", {{"particles.count", "700"}});
  FlatOut chained(compute, scene);
  for (const std::uint64_t step : {4U, 11U, 70U}) chained.to_step(step);
  const sim::Simulation single(compute, scene);
  step_in_random_slices(single, compute, 70);
  EXPECT_EQ(chained.simulation.state_hash(), single.state_hash());
}

// Narrow groups make many blocks of few bodies.
DeviceInfo narrow_gpu(std::uint64_t memory_bytes) {
  DeviceInfo device = posing_as(DeviceKind::gpu);
  device.compute_units = 1;
  device.max_group_size = 8;
  device.memory_bytes = memory_bytes;
  return device;
}

TEST(MutualForces, InSmallSystems) {
  for (const auto& [count, softening] : {std::pair(130U, 0.05), {195U, 0.0}}) {
    ASSERT_TRUE(sim::choose_tiling(count, narrow_gpu(1U << 20U), sizeof(float)).mutual());
    sim::Particles bodies = random_bodies(count, 1);
    bodies[2].position = bodies[100].position;
    check_forces(narrow_gpu(1U << 20U), {DeviceKind::gpu, "single", count, softening}, bodies);
  }
}

TEST(MutualForces, AtTheDevicesOwnShape) {
  const std::uint32_t count = default_device().kind == DeviceKind::gpu ? 300'007 : 7001;
  ASSERT_TRUE(sim::choose_tiling(count, posing_as(DeviceKind::gpu), sizeof(float)).mutual());
  for (const char* precision : {"single", "double"}) {
    check_forces(posing_as(DeviceKind::gpu), {DeviceKind::gpu, precision, count, 0.05}, random_bodies(count, 1));
  }
}

// An even number of blocks has opposite ones, and each kind of device has a case with shared lanes and one without.
TEST(MutualForces, WithRunsOfEqualMassesAndOppositeBlocks) {
  for (const auto& [device, count] : {std::pair(narrow_gpu(8U << 20U), 2048U),
                                      {narrow_gpu(1U << 30U), 2048U},
                                      {posing_as(DeviceKind::cpu), 2560U},
                                      {posing_as(DeviceKind::cpu), 5100U}}) {
    const sim::Tiling tiling = sim::choose_tiling(count, device, sizeof(float));
    ASSERT_TRUE(tiling.mutual() && tiling.blocks % 2 == 0) << count;
    sim::Particles bodies = random_bodies(count, 4);
    for (std::size_t index = 0; index < count; ++index) bodies[index].mass = bodies[index / 1100 * 1100].mass;
    check_forces(device, {device.kind, "single", count, 0.05}, bodies);

    const Compute compute(device);
    const sim::Scene scene = scene_holding("plummer", bodies, {{"dt", "1e-6"}});
    FlatOut whole(compute, scene);
    whole.to_step(2);
    EXPECT_NEAR(whole.diagnostic("energy") / Newton{.softening = 0.02}.energy(bodies), 1.0, 1e-4) << count;
    const sim::Simulation sliced(compute, scene);
    step_in_random_slices(sliced, compute, 2);
    EXPECT_EQ(sliced.state_hash(), whole.simulation.state_hash()) << count;
  }
}

// One over the cube of these distances is below a float's range.
TEST(MutualForces, InMetresAndKilograms) {
  sim::Particles bodies = random_bodies(195, 1);
  for (sim::Particle& body : bodies) body = {1e15 * body.position, {}, 1e30 * body.mass};
  check_forces(narrow_gpu(1U << 20U), {DeviceKind::gpu, "single", bodies.size(), 1e9}, bodies);
}

TEST(MutualForces, SharedLanesGiveTheSameStateInAnySlicingAndTheEnergy) {
  const sim::Tiling tiling = sim::choose_tiling(2050, narrow_gpu(8U << 20U), sizeof(float));
  ASSERT_TRUE(tiling.mutual());
  ASSERT_LT(tiling.lanes, tiling.chunks);
  ASSERT_LT(tiling.reaction_lanes - 1, tiling.blocks / 2 - 1);
  check_forces(narrow_gpu(8U << 20U), {DeviceKind::gpu, "single", 2050, 0.05}, random_bodies(2050, 1));

  const Compute compute(narrow_gpu(8U << 20U));
  const sim::Scene scene = scene_with("plummer", {{"particles.count", "2050"}});
  FlatOut whole(compute, scene);
  const double energy = Newton{.softening = 0.02}.energy(whole.to_step(0));
  whole.to_step(3);
  EXPECT_NEAR(whole.diagnostic("energy") / energy, 1.0, 1e-4);
  const sim::Simulation sliced(compute, scene);
  step_in_random_slices(sliced, compute, 3);
  EXPECT_EQ(sliced.state_hash(), whole.simulation.state_hash());
}

}  // namespace
}  // namespace substep::test
