// A user's acceleration on a built-in solver.

#include "support/own_scene.hpp"

#include <glm/geometric.hpp>

namespace substep::test {
namespace {

using AddedForce = OwnScene;

const std::string spring_kernel = R"(
kernel void spring(global const real4* position, global real4* acceleration, uint count, real time, real k) {
  const uint i = get_global_id(0);
  if (i < count) acceleration[i].xyz += -k * position[i].xyz + (real3)(0, 0, time);
})";
const std::string spring_keys = R"(kernel = { file = "k.cl", force = ["spring"] }
dt = 0.02
parameters.k = 4
gravity.constant = 1e-12
particles = { source = "plummer", count = 300 }
)";

// x'' = -4x + (0, 0, t). A step of the first order would be out by about a hundredth.
TEST_F(AddedForce, GravityStaysOfTheSecondOrderInEachOfItsMethods) {
  for (const auto& [kind, count, method] : {std::tuple{DeviceKind::cpu, "20", "direct"},
                                            {DeviceKind::cpu, "300", "direct"},
                                            {DeviceKind::cpu, "300", "tree"},
                                            {DeviceKind::gpu, "260", "direct"}}) {
    sim::Scene scene = scene_of(spring_keys, spring_kernel);
    scene.parameters.set("particles.count", count);
    scene.parameters.set("gravity.method", method);
    const Compute posing(posing_as(kind));
    const sim::Simulation simulation(posing, scene);
    const sim::Particles start = sim::particles_of(simulation);
    step_in_random_slices(simulation, posing, 25);
    const sim::Particles end = sim::particles_of(simulation);
    for (std::size_t i = 0; i < start.size(); ++i) {
      const glm::dvec3 drive(0, 0, 0.25);
      const glm::dvec3 exact =
          start[i].position * std::cos(1.0) + (start[i].velocity - drive) / 2.0 * std::sin(1.0) + drive / 2.0;
      ASSERT_LT(glm::distance(end[i].position, exact), 3e-4 * (1 + glm::length(start[i].position)))
          << count << method << i;
    }
  }
}

const std::string tank_keys = R"(box = { low = [0, 0, 0], high = [0.4, 0.2, 0.4] }
block = { low = [0, 0, 0], high = [0.2, 0.2, 0.2] }
particles = { source = "block", count = 512 }
)";
const std::string fall_kernel = R"(
kernel void fall(global real4* acceleration, uint count, real g) {
  if (get_global_id(0) < count) acceleration[get_global_id(0)].z -= g;
})";

glm::dvec3 mean_position(const sim::Simulation& simulation) {
  glm::dvec3 sum{};
  for (const sim::Particle& particle : sim::particles_of(simulation)) sum += particle.position;
  return sum / static_cast<double>(simulation.count());
}

// A block falls, lands and spreads. With half of its weight left out and not made up, it would be centimetres behind.
TEST_F(AddedForce, HalfOfGravityAsAForceMovesWaterLiquidAndSandAsAllOfItDoes) {
  for (const std::string solver : {"water", "liquid", "granular"}) {
    const std::string keys = "solver = \"" + solver + "\"\n" +
                             replaced(replaced(tank_keys, "[0, 0, 0], high = [0.2", "[0, 0, 0.1], high = [0.2"),
                                      "0.2, 0.2, 0.2", "0.2, 0.2, 0.3");
    sim::Simulation plain(compute, scene_of(keys));
    sim::Scene scene = scene_of(keys + R"(kernel = { file = "k.cl", force = ["fall"] }
parameters.g = 4.905)",
                                fall_kernel);
    scene.parameters.set("gravity.acceleration", 4.905);
    scene.parameters.set("dt", plain.workload().time_step());
    sim::Simulation forced(compute, scene);
    const glm::dvec3 start = mean_position(plain);
    const auto steps = static_cast<std::uint64_t>(0.2 / plain.workload().time_step());
    plain.run(steps);
    forced.run(steps);
    EXPECT_GT(glm::distance(mean_position(plain), start), 0.08) << solver;
    EXPECT_LT(glm::distance(mean_position(forced), mean_position(plain)), 0.003) << solver;
  }
}

const std::string tracer_keys = "solver = \"water\"\n" + tank_keys + R"(arrays = { home = "real", age = "uint" }
kernel = { file = "k.cl", start = ["mark"], force = ["fall"], steps = ["grow"] }
parameters.g = 30
)";
const std::string tracer_kernel = fall_kernel + R"(
kernel void mark(global const uint* id, global const real4* position, global real* home, uint count) {
  if (get_global_id(0) < count) home[id[get_global_id(0)]] = position[get_global_id(0)].x;
}
kernel void grow(global const uint* id, global uint* age, uint count) {
  if (get_global_id(0) < count) age[id[get_global_id(0)]] += id[get_global_id(0)];
})";

TEST_F(AddedForce, ItsArraysFollowTheParticlesThroughSortsSlicesAndCheckpoints) {
  sim::Simulation whole(compute, scene_of(tracer_keys, tracer_kernel));
  const sim::Particles start = sim::particles_of(whole);
  whole.run(3);
  whole.save(folder / "a.substep");
  whole.run(4);
  const std::vector<sim::Column> columns = whole.read_particles().columns;
  ASSERT_EQ(columns.size(), 3U);
  for (std::size_t i = 0; i < start.size(); ++i) {
    ASSERT_NEAR(columns[1].values[i], start[i].position.x, 1e-7);
    ASSERT_EQ(columns[2].values[i], static_cast<double>(7 * i));
  }
  const sim::Simulation resumed(compute, sim::load_checkpoint(folder / "a.substep"));
  step_in_random_slices(resumed, compute, 4);
  EXPECT_EQ(resumed.state_hash(), whole.state_hash());
}

TEST_F(AddedForce, ASceneWithoutOneHasNoPassForIt) {
  const auto phases = [&](const std::string& keys) {
    std::vector<std::string> names;
    for (const Phase& phase : sim::Simulation(compute, scene_of(keys, spring_kernel)).workload().phases())
      names.push_back(phase.name);
    return names;
  };
  const std::string few = replaced(spring_keys, "300", "20");
  EXPECT_THAT(phases(few), testing::ElementsAre("spring", "kick", "step", "spring", "kick"));
  EXPECT_THAT(phases(R"(particles = { source = "plummer", count = 20 })"), testing::ElementsAre("step"));
}

TEST_F(AddedForce, AMistakeNamesItsLineAndWhatWasExpected) {
  using Mistake = std::array<std::string, 3>;
  for (const auto& [part, other, message] : std::vector<Mistake>{
           {"const real4* position", "real4* position",
            "k.cl:5: kernel mark: 'position' is the solver's: declare it as global const real4* position"},
           {"fall(global real4* acceleration,", "fall(global float3* acceleration,",
            "'acceleration' must be global real4*, not float3*"},
           {"grow(global const uint* id,", "grow(global const uint* id, global real4* acceleration,",
            "k.cl:8: kernel grow: only the kernels under kernel.force"},
           {"fall(", "fall(global const real* home, ",
            "k.cl:2: kernel fall: this solver sorts its particles, so take global const uint* id, and use home[id[i]]"},
       }) {
    expect_refusal(tracer_keys, replaced(tracer_kernel, part, other), message);
  }
  for (const auto& [part, other, message] : std::vector<Mistake>{
           {"[\"fall\"]", "[\"grow\"]", "kernel grow: a force must take global real4* acceleration"},
           {"[\"fall\"]", "[\"fal\"]", "s.toml:7: "},
           {"\"water\"", "\"custom\"", "s.toml:7: kernel.force adds to another solver"},
           {"home =", "excess_density =", "s.toml:6: the water solver has an array named 'excess_density' of its own"},
       }) {
    expect_refusal(replaced(tracer_keys, part, other), tracer_kernel, message);
  }
}

}  // namespace
}  // namespace substep::test
