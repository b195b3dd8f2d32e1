// What the mouse does to a simulation, and what snapshots say of it.

#include "compute/cl.hpp"
#include "support/devices.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

#include <glm/geometric.hpp>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

// Down the z axis, from far enough for the cone to be nearly a cylinder of radius 0.5.
constexpr sim::MouseForce from_above{.eye = {0, 0, 100}, .direction = {0, 0, -1}, .spread = 0.005, .held = 1s};

sim::Particles touched(sim::Tool tool, const Settings& settings = {}) {
  const Compute compute(default_device());
  sim::Scene scene = scene_with("plummer", settings);
  scene.parameters.set("gravity.constant", 1e-12);
  scene.parameters.set("look.top_speed", 2.0);
  scene.particles = sim::share(random_bodies(300, 1));
  FlatOut run(compute, scene);
  sim::MouseForce touch = from_above;
  touch.tool = tool;
  run.to_step(1);
  sim::apply_mouse_force(run.simulation, touch)(compute.queue(), 1);
  return sim::particles_of(run.simulation);
}

TEST(Hand, InSmallSystems) {
  const sim::Particles pushed = touched(sim::Tool::push);
  const sim::Particles pulled = touched(sim::Tool::pull);
  const sim::Particles stirred = touched(sim::Tool::stir);
  int inside = 0;
  for (std::size_t index = 0; index < pushed.size(); ++index) {
    const glm::dvec3 aside = pushed[index].position * glm::dvec3(1, 1, 0);
    const double out = glm::length(aside) / (0.005 * (100 - pushed[index].position.z));
    const glm::dvec3 outward = glm::normalize(aside);
    const double grip = std::max(1 - out * out, 0.0);
    EXPECT_LT(glm::distance(pushed[index].velocity, 2 * grip * outward), 1e-3);
    if (out < 0.7) continue;
    inside += out < 1 ? 1 : 0;
    EXPECT_LT(glm::distance(pulled[index].velocity, -2 * grip * outward), 1e-3);
    EXPECT_LT(glm::distance(stirred[index].velocity, 2 * grip * glm::cross({0, 0, -1}, outward)), 1e-3);
  }
  EXPECT_GT(inside, 10);
}

TEST(Hand, CarriesParticlesWhereAKernelIgnoresVelocities) {
  const sim::Particles before = random_bodies(300, 1);
  const sim::Particles after = touched(sim::Tool::push, {{"hand.moves", "position"}});
  double farther = 0.0;
  for (std::size_t index = 0; index < after.size(); ++index) {
    farther += glm::length(glm::dvec2(after[index].position)) - glm::length(glm::dvec2(before[index].position));
    EXPECT_LT(glm::length(after[index].velocity), 1e-6);
  }
  EXPECT_GT(farther, 3.0);
}

TEST(Hand, NoBuiltInSceneBreaksUnderIt) {
  const Compute compute(default_device());
  for (const char* name : {"dam-break", "hourglass", "ball-pit", "particle-life", "flock", "fireflies", "collision"}) {
    FlatOut run(compute, scene_with(name, {{"particles.count", "600"}, {"hand.strength", "4"}}));
    const sim::Extent frame = sim::appearance_of(run.simulation).frame;
    const glm::dvec3 eye = frame.centre + frame.radius * glm::dvec3(0, -3, 0);
    const glm::dvec3 direction = glm::normalize(run.to_step(0)[300].position - eye);
    for (std::uint64_t step = 5; step <= 150; step += 5) {
      run.to_step(step);
      sim::apply_mouse_force(run.simulation, {static_cast<sim::Tool>(step / 51), eye, direction, 0.2, 16ms})(
          compute.queue(), step);
    }
    EXPECT_EQ(run.simulation.check(), std::nullopt) << name;
  }
}

TEST(Dragging, AnObstacleGlidesAtTheHandsSpeedAndACheckpointKeepsIt) {
  const Compute compute(default_device());
  sim::Scene scene = scene_with("dam-break", {{"particles.count", "500"}, {"look.top_speed", "4"}});
  FlatOut run(compute, scene);
  FlatOut untouched(compute, scene);
  const auto x_at = [&](double time) { return sim::obstacles_at(run.simulation, time)[0].centre.x; };
  sim::drag_obstacle(run.simulation, 0, {99.0, 0.5, 0.0})(compute.queue(), 0);
  EXPECT_NEAR(x_at(0.1), 0.744 + 0.4, 1e-9);
  EXPECT_NEAR(x_at(10.0), 3.22, 1e-9);  // No farther than the wall.

  run.to_step(100);
  scene.resumed = std::make_shared<sim::SavedState>(sim::saved_state_of(run.simulation));
  FlatOut resumed(compute, scene);
  run.to_step(350);
  resumed.to_step(250);
  untouched.to_step(350);
  EXPECT_EQ(resumed.simulation.state_hash(), run.simulation.state_hash());
  EXPECT_NE(untouched.simulation.state_hash(), run.simulation.state_hash());
  run.simulation.reset();
  EXPECT_EQ(x_at(10.0), 0.744);
}

std::vector<double> tones_of(const sim::Simulation& simulation, const Compute& compute) {
  std::vector<std::array<std::uint32_t, 2>> words(simulation.count());
  const cl::Buffer target(cl::Context(compute.context(), true), CL_MEM_READ_WRITE,
                          simulation.workload().snapshot_bytes());
  simulation.workload().enqueue_snapshot(compute.queue(), target());
  cl::CommandQueue(compute.queue(), true)
      .enqueueReadBuffer(target, CL_TRUE, 0, simulation.workload().snapshot_bytes(), words.data());
  std::vector<double> tones(words.size());
  std::transform(words.begin(), words.end(), tones.begin(), [](auto word) { return (word[1] >> 22U & 63U) / 63.0; });
  return tones;
}

TEST(Colouring, InSmallSystems) {
  const Compute compute(default_device());
  FlatOut run(compute, scene_with("dam-break", {{"particles.count", "260"}, {"look.colour", "pressure"}}));
  const double top = sim::appearance_of(run.simulation).scales.back().span;
  const sim::Particles still = run.to_step(0);
  const std::vector<double> pressures = tones_of(run.simulation, compute);
  double surface = 0.0;
  for (const sim::Particle& drop : still)
    surface = std::max(surface, drop.position.z + std::cbrt(drop.mass / 1000) / 2);
  for (std::size_t index = 0; index < still.size(); ++index) {
    EXPECT_NEAR(pressures[index], std::min(9810 * (surface - still[index].position.z) / top, 1.0), 0.02);
  }

  const sim::Particles moving = run.to_step(2);
  run.simulation.adjust("look.range", 0.02)(compute.queue(), 2);
  run.simulation.adjust("look.colour", 1)(compute.queue(), 2);
  const std::vector<double> speeds = tones_of(run.simulation, compute);
  for (std::size_t index = 0; index < moving.size(); ++index) {
    EXPECT_NEAR(speeds[index], std::min(glm::length(moving[index].velocity) / 0.05, 1.0), 0.009);
  }
  EXPECT_GT(*std::max_element(speeds.begin(), speeds.end()), 0.2);
}

TEST(Colouring, SpeciesSurviveTheSortAndAMissingQuantityIsNamed) {
  const Compute compute(default_device());
  FlatOut run(compute, scene_with("particle-life", {{"particles.count", "600"}}));
  run.to_step(3);
  const std::vector<double> tones = tones_of(run.simulation, compute);
  for (std::size_t index = 0; index < tones.size(); ++index)
    EXPECT_EQ(static_cast<std::size_t>(6 * tones[index]), index % 6);
  EXPECT_THAT(
      [&] {
        FlatOut(compute, scene_with("galaxy", {{"look.colour", "pressure"}}));
      },
      throws_with<InputError>("no pressure to colour by; look.colour must be own or speed"));
}

}  // namespace
}  // namespace substep::test
