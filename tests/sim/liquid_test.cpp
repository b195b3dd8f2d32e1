// The incompressible liquid, its free bodies, and emitters and drains. validation/liquid.cpp has the physics.

#include "support/devices.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <numbers>

namespace substep::test {
namespace {

sim::Scene liquid_scene(const std::string& text, const std::string& solver = "liquid") {
  return sim::parse_scene(fmt::format("version = 1\nsolver = '{}'\n{}", solver, text), "test.toml");
}

std::uint64_t steps_in(const FlatOut& run, double seconds) {
  return static_cast<std::uint64_t>(std::round(seconds / run.simulation.workload().time_step()));
}

/// One step in a tank that is full, with cubic cells of side 1: trilinear transfers, and a projection by Gauss-Seidel.
class ReferenceStep {
 public:
  ReferenceStep(glm::ivec3 cells, const sim::Particles& particles) : cells_(cells) {
    std::map<Key, double> weights;
    for (const sim::Particle& particle : particles) {
      for_each_face(particle.position, [&](const Key& face, int axis, double weight) {
        faces_[face] += weight * particle.velocity[axis];
        weights[face] += weight;
      });
    }
    for (auto& [face, velocity] : faces_) {
      const int along = face.at(static_cast<std::size_t>(face[3]));
      velocity = along == 0 || along == cells_[face[3]] ? 0.0 : velocity / weights[face];
    }
    for (int visit = 0; visit < 300 * cells.x * cells.y * cells.z; ++visit) {
      relax({visit % cells.x, visit / cells.x % cells.y, visit / cells.x / cells.y % cells.z});
    }
  }

  [[nodiscard]] glm::dvec3 velocity_at(glm::dvec3 point) const {
    glm::dvec3 velocity{};
    for_each_face(point, [&](const Key& face, int axis, double weight) { velocity[axis] += weight * faces_.at(face); });
    return velocity;
  }

 private:
  using Key = std::array<int, 4>;  ///< A cell, and the axis of its low face.

  // Faces beyond a wall are the mirror images of those before it.
  void for_each_face(glm::dvec3 point, const std::function<void(const Key&, int, double)>& visit) const {
    for (int index = 0; index < 24; ++index) {
      const int axis = index / 8;
      const glm::dvec3 along = glm::dmat3(1.0)[axis];
      const glm::dvec3 shifted = point - 0.5 * (1.0 - along);
      const glm::dvec3 node = glm::floor(shifted) + glm::dvec3(glm::ivec3(index % 2, index / 2 % 2, index / 4 % 2));
      const glm::ivec3 at = glm::clamp(glm::ivec3(node), glm::ivec3(0), cells_ - 1 + glm::ivec3(along));
      visit({at.x, at.y, at.z, axis}, axis, sim::product_of(1.0 - glm::abs(shifted - node)));
    }
  }

  // Moves the cell's outflow evenly back through its open faces.
  void relax(glm::ivec3 cell) {
    std::vector<std::pair<double*, double>> open;
    double outflow = 0.0;
    for (int side = 0; side < 6; ++side) {
      glm::ivec3 at = cell;
      at[side / 2] += side % 2;
      if (at[side / 2] == 0 || at[side / 2] == cells_[side / 2]) continue;
      open.emplace_back(&faces_.at({at.x, at.y, at.z, side / 2}), side % 2 == 1 ? 1.0 : -1.0);
      outflow += open.back().second * *open.back().first;
    }
    for (const auto& [velocity, sign] : open) *velocity -= sign * outflow / static_cast<double>(open.size());
  }

  glm::ivec3 cells_;
  std::map<Key, double> faces_;
};

// Under Oclgrind too. The tank spans two tiles.
TEST(Liquid, InSmallSystemsAStepMatchesAReference) {
  sim::Scene scene = liquid_scene(R"(dt = 0.01
    gravity.acceleration = 0
    liquid.iterations = 8
    box.high = [9, 3, 4]
    particles.source = 'block'
    block = { high = [9, 3, 4], spacing = 0.5 })");
  sim::Particles particles = sim::find_source("block").make(864, scene);
  const sim::Particles noise = random_bodies(2 * particles.size(), 3);
  for (std::size_t index = 0; index < particles.size(); ++index) {
    particles[index].position += 0.1 * noise[2 * index].position;
    particles[index].velocity = noise[2 * index + 1].position + glm::dvec3(0.0, 0.0, 0.2 * particles[index].position.x);
    particles[index].mass = 125.0;
  }
  scene.particles = sim::share(particles);
  const sim::Particles after = FlatOut(Compute(default_device()), scene).to_step(1);
  const ReferenceStep reference({9, 3, 4}, particles);
  for (std::size_t index = 0; index < particles.size(); ++index) {
    ASSERT_LT(glm::distance(after[index].velocity, reference.velocity_at(particles[index].position)), 2e-3) << index;
  }
}

// Under Oclgrind too, for the kernels of bodies, viscosity, emitters and drains.
TEST(Liquid, InSmallSystemsBodiesAndEmittersSliceToTheSameState) {
  const Compute compute(default_device());
  const sim::Scene scene = liquid_scene(R"(particles = { source = 'block', count = 500 }
    liquid = { iterations = 2, viscosity = 0.01 }
    box.high = [0.6, 0.6, 0.6]
    block.high = [0.6, 0.6, 0.1]
    obstacles.crate = { shape = 'box', centre = [0.2, 0.2, 0.1], density = 600 }
    obstacles.ball = { shape = 'sphere', centre = [0.2, 0.2, 0.3], density = 900 }
    emitters.tap = { centre = [0.45, 0.45, 0.4], velocity = [0, 0, -3] }
    drains.hole = { centre = [0.6, 0, 0] })");
  const sim::Simulation sliced(compute, scene);
  step_in_random_slices(sliced, compute, 2);
  FlatOut whole(compute, scene);
  const std::string at_first = whole.simulation.state_hash();
  whole.to_step(2);
  EXPECT_EQ(sliced.state_hash(), whole.simulation.state_hash());
  EXPECT_NE(at_first, whole.simulation.state_hash());
}

TEST(Liquid, DoublePrecisionAgreesWithSingle) {
  const Compute compute(default_device());
  if (!compute.device().double_precision) GTEST_SKIP() << "no double precision";
  const auto energy_in = [&](const char* precision) {
    FlatOut run(compute, scene_with("fountain", {{"particles.count", "4000"}, {"precision", precision}}));
    run.to_step(10);
    return run.diagnostic("kinetic_energy");
  };
  EXPECT_NEAR(energy_in("double") / energy_in("single"), 1.0, 0.01);
}

TEST(Liquid, ASolveThatFallsShortIsReported) {
  const Compute compute(default_device());
  FlatOut enough(compute, scene_with("flood", {{"particles.count", "4000"}}));
  FlatOut short_of_it(compute, scene_with("flood", {{"particles.count", "4000"}, {"liquid.iterations", "1"}}));
  enough.to_step(30);
  short_of_it.to_step(30);
  EXPECT_EQ(enough.diagnostic("unconverged_steps"), 0);
  EXPECT_THAT(enough.simulation.shortcomings(), testing::IsEmpty());
  EXPECT_GT(short_of_it.diagnostic("unconverged_steps"), 0);
  EXPECT_GT(short_of_it.diagnostic("worst_divergence"), 10 * enough.diagnostic("worst_divergence"));
  EXPECT_THAT(short_of_it.simulation.shortcomings(), testing::ElementsAre(testing::HasSubstr("liquid.iterations")));
}

TEST(Liquid, WhatCannotRunIsRefusedWithItsCause) {
  const Compute compute(default_device());
  const auto running = [&](const std::string& text, const std::string& solver = "liquid") {
    return [&compute, text, solver] {
      sim::Simulation(compute, liquid_scene("particles = { source = 'block', count = 500 }\n" + text, solver)).run(5);
    };
  };
  EXPECT_THAT(running("dt = 2"), throws_with<Error>("set dt=auto"));
  EXPECT_THAT(running("box.high = [1000, 1, 1]"), throws_with<InputError>("a tank that fits the liquid more closely"));
  EXPECT_THAT(running("obstacles.a = { shape = 'box', density = 500 }", "water"),
              throws_with<InputError>("only solver = \"liquid\""));
  EXPECT_THAT(running("obstacles.a = { shape = 'box', density = 500, spin = [1, 0, 0] }"),
              throws_with<InputError>("cannot also travel or spin"));
  EXPECT_THAT(running("emitters.a.centre = [0, 0, 2]"),
              throws_with<InputError>("emitters.a.centre is outside the tank"));
  EXPECT_THAT(running("emitters.a.centre = [0, 0, 0]", "water"), throws_with<InputError>("test.toml:4: emitters need"));
}

TEST(Liquid, AThinPlateHoldsItBack) {
  FlatOut run(Compute(default_device()), liquid_scene(R"(particles = { source = 'block', count = 4000 }
    box.high = [1.5, 0.3, 1]
    block.high = [0.3, 0.3, 0.8]
    obstacles.plate = { shape = 'box', centre = [1, 0.15, 0.5], size = [0.001, 2, 3], turn = [0, 20, 0] })"));
  for (const sim::Particle& p : run.to_step(steps_in(run, 1.5))) {
    ASSERT_LT(p.position.x, 1.0 + (p.position.z - 0.5) * std::tan(glm::radians(20.0)));
  }
}

std::string crates(std::size_t count, const std::function<std::string(std::size_t)>& keys) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index)
    text += fmt::format("obstacles.b{} = {{ {} }}\n", index, keys(index));
  return text;
}

TEST(FreeBodies, ThirtyTwoFromLightToHeavyFallInAndComeToRestApart) {
  constexpr std::array densities{100.0, 8000.0, 400.0, 2500.0};
  FlatOut run(Compute(default_device()),
              liquid_scene("particles = { source = 'block', count = 20000 }\nbox.high = [1.6, 1.6, 1.2]\nblock.high = "
                           "[1.6, 1.6, 0.5]\n" +
                           crates(32, [&](std::size_t index) {
                             const glm::dvec3 place(glm::uvec3(index % 4, index / 4 % 4, index / 16));
                             return fmt::format(
                                 "{}, centre = [{}, {}, {}], turn = [{}, 20, 0], density = {}",
                                 index % 3 == 0 ? "shape = 'sphere'" : "shape = 'box', size = [0.22, 0.2, 0.18]",
                                 0.2 + 0.38 * place.x + 0.05 * place.z, 0.2 + 0.38 * place.y, 0.7 + 0.33 * place.z,
                                 7 * index, densities.at((index + index / 16) % 4));
                           })));
  run.to_step(steps_in(run, 5.0));
  run.pacer.post(
      run.simulation.adjust("liquid.viscosity", 0.02));  // Without it, the waves go on tossing the light ones.
  run.to_step(steps_in(run, 8.0));
  ASSERT_EQ(run.simulation.check(), std::nullopt);
  EXPECT_EQ(run.diagnostic("unconverged_steps"), 0);
  const std::vector<sim::BodyReading> bodies = run.simulation.bodies(run.simulation.step());
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const glm::dvec3 centre = sim::to_glm(bodies[index].centre);
    EXPECT_EQ(centre.z > 0.42, densities.at((index + index / 16) % 4) < 1000.0) << index << " at " << centre.z;
    EXPECT_GT(std::min({centre.x, centre.y, centre.z, 1.6 - centre.x, 1.6 - centre.y}), 0.085) << index;
    EXPECT_LT(glm::length(sim::to_glm(bodies[index].velocity)), 0.2) << index;
    for (std::size_t other = 0; other < index; ++other) {
      EXPECT_GT(glm::distance(centre, sim::to_glm(bodies[other].centre)), 0.17) << index << " and " << other;
    }
  }
}

TEST(FreeBodies, ALightOneLiftsOffTheFloorAndAHeavyOneAndAFixedOneFeelTheirBuoyancy) {
  FlatOut run(Compute(default_device()), liquid_scene(R"(particles.source = 'block'
    box.high = [1.2, 0.4, 0.7]
    block = { high = [1.2, 0.4, 0.48], spacing = 0.02 }
    obstacles.light = { shape = 'box', centre = [0.2, 0.2, 0.1], density = 300 }
    obstacles.heavy = { shape = 'box', centre = [0.6, 0.2, 0.1], density = 3000 }
    obstacles.fixed = { shape = 'sphere', centre = [1.0, 0.2, 0.2] })"));
  run.to_step(steps_in(run, 4.0));
  const std::vector<sim::BodyReading> bodies = run.simulation.bodies(run.simulation.step());
  EXPECT_GT(bodies.at(0).centre.z, 0.44);
  EXPECT_LT(glm::distance(sim::to_glm(bodies.at(1).centre), {0.6, 0.2, 0.1}), 0.004);
  EXPECT_NEAR(bodies.at(1).force.value().z / (9810.0 * 0.008), 1.0, 0.15);
  EXPECT_NEAR(bodies.at(2).force.value().z / (9810.0 * 4.0 / 3.0 * std::numbers::pi * 0.001), 1.0, 0.1);
}

TEST(FreeBodies, TheMouseHoldsOneAndThenLetsItFall) {
  const Compute compute(default_device());
  FlatOut run(compute, liquid_scene(R"(particles = { source = 'block', count = 2000 }
    block.high = [1, 1, 0.2]
    obstacles.crate = { shape = 'box', centre = [0.3, 0.3, 0.2], size = [0.3, 0.3, 0.2], density = 500 })"));
  const auto crate = [&] { return sim::to_glm(run.simulation.bodies(run.simulation.step()).at(0).centre); };
  for (std::uint64_t step = 1; step <= steps_in(run, 1.0); ++step) {
    run.pacer.post(sim::drag_obstacle(run.simulation, 0, {0.7, 0.6, 0.8}));
    run.to_step(step);
  }
  EXPECT_LT(glm::distance(crate(), {0.7, 0.6, 0.8}), 0.01);
  run.to_step(steps_in(run, 3.0));
  EXPECT_LT(crate().z, 0.3);
}

TEST(Emitters, PourTheVolumeOfAFullPipeAndSayWhenTheStoreIsFull) {
  FlatOut run(Compute(default_device()), liquid_scene(R"(particles.count = 4000
    emitters.tap = { centre = [0.5, 0.5, 0.6], velocity = [1, 0, -2], radius = 0.12, start = 0.5 })"));
  const auto volume_by = [&](double time) {
    double mass = 0.0;
    for (const sim::Particle& particle : run.to_step(steps_in(run, time))) mass += particle.mass;
    return mass / 1000.0;
  };
  EXPECT_EQ(volume_by(0.4), 0.0);
  EXPECT_NEAR(volume_by(2.0) / (std::numbers::pi * 0.12 * 0.12 * std::sqrt(5.0) * (run.simulation.time() - 0.5)), 1.0,
              0.02);
  EXPECT_THAT(run.simulation.shortcomings(), testing::IsEmpty());
  EXPECT_NEAR(volume_by(3.5), 0.25, 1e-4);
  EXPECT_EQ(run.diagnostic("present"), 4000);
  EXPECT_GT(run.diagnostic("not_emitted"), 500);
  EXPECT_THAT(run.simulation.shortcomings(), testing::ElementsAre(testing::HasSubstr("has been full")));
}

TEST(Emitters, ANarrowOneKeepsItsRate) {
  // A layer has room for 2.6 particles.
  FlatOut run(Compute(default_device()), liquid_scene("particles.count = 4000\nemitters.tap = { centre = [0.5, 0.5, "
                                                      "0.6], velocity = [0, 0, -3], radius = 0.036 }"));
  double mass = 0.0;
  for (const sim::Particle& particle : run.to_step(steps_in(run, 1.0))) mass += particle.mass;
  EXPECT_NEAR(mass / (1000.0 * std::numbers::pi * 0.036 * 0.036 * 3.0 * run.simulation.time()), 1.0, 0.02);
}

TEST(Emitters, AnEditThatRemovesTheLastDrainCannotKeepTheState) {
  const Compute compute(default_device());
  const std::string plain = "particles = { source = 'block', count = 500 }\n";
  const sim::Simulation without(compute, liquid_scene(plain));
  const sim::Simulation with(compute, liquid_scene(plain + "drains.hole.centre = [0, 0, 0]"));
  EXPECT_TRUE(with.can_take_over(without));
  EXPECT_FALSE(without.can_take_over(with));
}

TEST(Emitters, WithADrainLiquidAndSandRunOnThroughManyTimesTheirCount) {
  const Compute compute(default_device());
  for (const char* solver : {"liquid", "granular"}) {
    const sim::Scene scene = liquid_scene(R"(particles.count = 256
      box.high = [0.3, 0.3, 0.3]
      emitters.tap = { centre = [0.15, 0.15, 0.28], velocity = [0, 0, -3], radius = 0.08 }
      drains.floor = { centre = [0.15, 0.15, 0], size = [1, 1, 0.3] })",
                                          solver);
    FlatOut run(compute, scene);
    const sim::Particles particles = run.to_step(steps_in(run, 0.3));  // It throws if an id is out of range.
    const auto present = std::ranges::count_if(particles, [](const sim::Particle& p) { return p.mass > 0.0; });
    EXPECT_THAT(present, testing::AllOf(testing::Gt(30), testing::Lt(220))) << solver;
    EXPECT_EQ(run.diagnostic("not_emitted"), 0) << solver;
    for (const sim::Particle& p : particles)
      ASSERT_TRUE(p.mass == 0.0 || (p.position.z > 0.15 && p.velocity.z < -2.9)) << solver;
  }
}

}  // namespace
}  // namespace substep::test
