// The solvers that sort: against sums on the host, and with input that is meant to break them.

#include "core/saved_state.hpp"
#include "parts/neighbour_grid.hpp"
#include "scene/box_settings.hpp"
#include "solvers/granular/granular.hpp"
#include "solvers/swarm/swarm.hpp"
#include "support/devices.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

#include <glm/common.hpp>

#include <numbers>

namespace substep::test {
namespace {

using testing::HasSubstr;
using testing::Optional;

std::optional<std::string> fault_after(const sim::Scene& scene, std::uint64_t steps) {
  FlatOut run(Compute(default_device()), scene);
  run.to_step(steps);
  return run.simulation.check();
}

// Small enough for Oclgrind.
TEST(Solvers, InSmallSystems) {
  for (const char* name : {"wave-tank", "hourglass", "ball-pit", "particle-life", "flock", "collision", "fireflies"}) {
    FlatOut run(Compute(posing_as(DeviceKind::gpu)), scene_with(name, {{"particles.count", "260"}}));
    const glm::dvec3 before = run.to_step(0)[0].velocity;
    run.to_step(2);
    EXPECT_EQ(run.simulation.check(), std::nullopt) << name;
    EXPECT_TRUE(run.to_step(2)[0].velocity != before || std::string(name) == "fireflies") << name;
  }
}

TEST(Solvers, ADroppedStepLeavesNoTrace) {
  const Compute compute(default_device());
  for (const char* name : {"dam-break", "collision"}) {
    const sim::Scene scene = scene_with(name, {{"particles.count", "700"}});
    FlatOut whole(compute, scene);
    whole.to_step(3);
    FlatOut dropped(compute, scene);
    const std::vector<Phase> phases = dropped.simulation.workload().phases();
    for (std::size_t last = 0; phases[last].scratch_only; ++last) {
      for (std::size_t phase = 0; phase <= last; ++phase) {
        dropped.simulation.workload().enqueue(compute.queue(),
                                              {.phase = phase, .tiles = phase < last ? phases[phase].tiles : 1});
      }
    }
    dropped.to_step(3);
    EXPECT_EQ(dropped.simulation.state_hash(), whole.simulation.state_hash()) << name;
  }
}

// Far from the walls, with no gravity, from rest density: only the two viscosities push, and only motion compresses.
void check_water_equations(DeviceKind kernel) {
  constexpr double reach = 0.26;
  constexpr double dt = 1e-4;
  sim::Particles drop = random_bodies(400, 7);
  const sim::Particles motion = random_bodies(400, 8);
  for (std::size_t i = 0; i < drop.size(); ++i) drop[i] = {0.35 * drop[i].position + 2.0, motion[i].position, 1.0};
  sim::Scene scene = sim::parse_scene(
      "version = 1\nsolver = 'water'\nprecision = 'double'\ndt = 1e-4\nbox.high = [4, 4, 4]\n"
      "gravity.acceleration = 0\nwater = { viscosity = 0.01, sound_speed = 10, damping = 0.1 }",
      "drop", sim::SceneFiles::none);
  scene.particles = sim::share(drop);
  FlatOut run(Compute(posing_as(kernel)), scene);
  const sim::Particles stepped = run.to_step(1);
  const std::vector<double> excess = run.simulation.read_particles().columns.at(0).values;
  for (std::size_t i = 0; i < drop.size(); ++i) {
    glm::dvec3 acceleration{};
    double compression = 0.0;
    for (const sim::Particle& other : drop) {
      const glm::dvec3 d = other.position - drop[i].position;
      const glm::dvec3 relative = other.velocity - drop[i].velocity;
      const double r = glm::length(d);
      if (r >= reach) continue;
      const double eased = std::hypot(r, 0.01 * reach);
      const double slope = 210.0 / (std::numbers::pi * std::pow(reach, 5)) * std::pow(1.0 - r * r / eased / reach, 3);
      compression -= slope * glm::dot(relative, d);
      acceleration +=
          slope / 1000.0 * (2 * 0.01 * relative + 0.1 * reach / 2 * 10 * glm::dot(relative, d) / (eased * eased) * d);
    }
    EXPECT_NEAR(excess[i] / dt, compression, 1e-6);
    EXPECT_LT(glm::distance((stepped[i].velocity - drop[i].velocity) / dt, acceleration), 1e-6);
  }
}

TEST(Solvers, WaterAgreesWithItsEquations) {
  for (const DeviceKind kernel : {DeviceKind::cpu, DeviceKind::gpu}) check_water_equations(kernel);
}

void check_against_textbook(const DeviceInfo& device, const sim::Scene& scene, std::uint64_t steps) {
  const Compute compute(device);
  const sim::Particles ours = FlatOut(compute, scene).to_step(steps);
  const sim::Particles usual =
      FlatOut(compute, scene, sim::with_textbook_search(sim::find_solver(scene.solver))).to_step(steps);
  for (std::size_t i = 0; i < ours.size(); ++i)
    ASSERT_LT(glm::distance(ours[i].velocity, usual[i].velocity), 1e-9) << scene.solver;
}

// On a CPU, this also compares water's two kernels, at the walls too.
TEST(Solvers, TheTextbookSearchDoesTheSameWork) {
  for (const char* name : {"dam-break", "ball-pit", "particle-life", "flock"}) {
    const sim::Scene scene = scene_with(name, {{"particles.count", "3000"}, {"precision", "double"}});
    check_against_textbook(default_device(), scene, scene.solver == "granular" ? 300 : 10);
  }
}

// The widest support has 25 runs of up to 70 candidates.
TEST(Solvers, TheSieveGoesOnAfterItsNotesAreFull) {
  const sim::Scene scene =
      scene_with("dam-break", {{"particles.count", "6000"}, {"precision", "double"}, {"water.support", "5"}});
  check_against_textbook(posing_as(DeviceKind::gpu), scene, 3);
}

// The sieve's codes count from the box's corner, so in a long box a float rounds them coarsely.
TEST(Solvers, TheSieveMissesNoNeighbour) {
  const Compute compute(posing_as(DeviceKind::gpu));
  for (const char* low_x : {"-2", "-300000"}) {
    sim::Particles drop = random_bodies(3000, 11);
    for (sim::Particle& particle : drop) particle = {.position = 0.7 * particle.position, .mass = 1.0};
    sim::Scene scene =
        sim::parse_scene(std::string("version = 1\nsolver = 'water'\ndt = 1e-9\nbox.high = [2, 2, 2]\n") +
                             "box.low = [" + low_x + ", -2, -2]\nwater.support = 2.6",
                         "drop", sim::SceneFiles::none);
    drop.resize(std::string(low_x) == "-2" ? 3000 : 1000);  // A long box has few cells across the drop.
    scene.particles = sim::share(drop);
    FlatOut run(compute, scene);
    run.to_step(1);
    double pairs = 0.0;
    for (const sim::Particle& one : drop) {
      for (const sim::Particle& other : drop)
        pairs += &one != &other && glm::distance(one.position, other.position) < 0.26 ? 1 : 0;
    }
    EXPECT_NEAR(run.diagnostic("neighbours") * static_cast<double>(drop.size()), pairs, 2.5) << low_x;
  }
}

TEST(Solvers, ParticleLifeAgreesWithItsEquationsAcrossTheFaces) {
  const sim::Scene scene = scene_with("particle-life", {{"particles.count", "3000"}, {"swarm.neighbours", "10"}});
  FlatOut run(Compute(default_device()), scene);
  const sim::Particles start = run.to_step(0);
  const sim::Particles stepped = run.to_step(1);
  const sim::Box box = sim::solver_box(scene.parameters).value().checked();
  const double reach = std::cbrt(10 * box.volume() / 3000 * 0.75 / std::numbers::pi);
  const double core = scene.parameters.at("life.core").value;
  const double kick =
      scene.parameters.at("life.strength").value * reach * scene.parameters.at("dt").value / std::sqrt(10);
  for (std::size_t i = 0; i < start.size(); i += 7) {
    glm::dvec3 repulsion{};
    glm::dvec3 pull{};
    double neighbours = 0;
    for (std::size_t j = 0; j < start.size(); ++j) {
      glm::dvec3 d = start[j].position - start[i].position;
      d -= box.size() * glm::round(d / box.size());
      const double q = glm::length(d) / reach;
      if (j == i || q >= 1.0) continue;
      ++neighbours;
      if (q < core) repulsion += (q / core - 1) * glm::normalize(d);
      if (q > core)
        pull += scene.parameters.at(sim::attraction_key(i % 6, j % 6)).value *
                (1 - std::abs(2 * q - 1 - core) / (1 - core)) * glm::normalize(d);
    }
    EXPECT_LT(glm::distance(stepped[i].velocity / kick, repulsion + pull * std::pow(std::min(1.0, 10 / neighbours), 2)),
              1e-3)
        << i;
  }
}

TEST(Solvers, ACrowdedCellHaltsAndSaysSo) {
  const sim::Particles heap(1100, {.position = {0.01, 0.01, 0.6}, .mass = 1e-3});
  for (const char* name : {"dam-break", "hourglass", "particle-life", "fireflies"}) {
    EXPECT_THAT(fault_after(scene_holding(name, heap), 5),
                Optional(HasSubstr("particle 1 had more neighbours than can be searched")))
        << name;
  }
}

TEST(Solvers, AFewCoincidentParticlesStayFinite) {
  const sim::Particles pair(2, {.position = {0.01, 0.01, 0.6}, .mass = 1e-3});
  for (const char* name : {"dam-break", "hourglass", "ball-pit", "particle-life", "flock"}) {
    FlatOut run(Compute(default_device()), scene_holding(name, pair));
    const sim::Particles after = run.to_step(30);
    EXPECT_TRUE(std::isfinite(glm::length(after[0].position + after[1].velocity))) << name;
    EXPECT_EQ(run.simulation.check(), std::nullopt) << name;
  }
}

TEST(Solvers, MoreContactsThanSlotsAreAFault) {
  sim::Particles cluster = random_bodies(30, 9);
  for (sim::Particle& grain : cluster)
    grain = {0.005 * grain.position + glm::dvec3(0, 0, 0.7), {}, sim::grain_mass(0.01, 2500)};
  EXPECT_THAT(fault_after(scene_holding("hourglass", cluster, {{"dt", "1e-7"}}), 2),
              Optional(HasSubstr("more contacts than can be remembered")));
}

// Contacts take the lowest slots, which are searched in another way than the rest. Here each grain's are moved to its
// highest, of 16 and of 64.
TEST(Solvers, AContactIsRememberedInAnySlot) {
  const Compute compute(default_device());
  for (const auto& [ratio, slots] : {std::pair("1.2", std::size_t{16}), {"2.6", 64}}) {
    sim::Scene scene =
        scene_with("hourglass", {{"particles.count", "256"}, {"granular.size_ratio", ratio}, {"block.high.z", "0.5"}});
    FlatOut run(compute, scene);
    const auto settling = static_cast<std::uint64_t>(0.3 / run.simulation.workload().time_step());
    run.to_step(settling);
    ASSERT_GT(run.diagnostic("contacts"), 2.0);

    sim::SavedState state = sim::saved_state_of(run.simulation);
    for (const auto& [name, slot_bytes] : {std::pair("partners", sizeof(cl_uint)), {"springs", sizeof(cl_float8)}}) {
      const std::string before = state.arrays.at(name);
      ASSERT_EQ(before.size(), run.simulation.count() * slots * slot_bytes);
      for (std::size_t slot = 0; slot < before.size() / slot_bytes; ++slot)
        state.arrays[name].replace((slot ^ (slots - 1)) * slot_bytes, slot_bytes, before, slot * slot_bytes,
                                   slot_bytes);
    }
    scene.resumed = std::make_shared<sim::SavedState>(state);
    const sim::Particles moved = FlatOut(compute, scene).to_step(10);
    const sim::Particles usual = run.to_step(settling + 10);
    for (std::size_t i = 0; i < usual.size(); ++i) ASSERT_EQ(moved[i].velocity, usual[i].velocity) << slots;
  }
}

TEST(Solvers, AnUnstableTimeStepHaltsAndIsBlamed) {
  for (const char* name : {"dam-break", "hourglass", "ball-pit"}) {
    FlatOut run(Compute(default_device()), scene_with(name, {{"particles.count", "700"}, {"dt", "0.02"}}));
    run.to_step(200);
    EXPECT_THAT(run.simulation.check(), Optional(HasSubstr("dt is past the stable limit"))) << name;
    const std::string halted = run.simulation.state_hash();
    run.to_step(210);
    EXPECT_EQ(run.simulation.state_hash(), halted);

    static_cast<void>(run.simulation.adjust("dt", 1e-5));
    run.simulation.reset();
    run.pacer.restart(run.simulation.workload(), nullptr);
    run.to_step(5);
    EXPECT_EQ(run.simulation.check(), std::nullopt);
  }
  EXPECT_THAT(fault_after(scene_with("flock", {{"particles.count", "700"}, {"dt", "5"}}), 3),
              Optional(HasSubstr("dt is too large")));
}

TEST(Solvers, ParticlesWithoutMassesTakeThemFromTheirSpacing) {
  sim::Particles row(5);
  for (std::size_t i = 0; i < row.size(); ++i) row[i].position = {0.1 + 0.02 * static_cast<double>(i), 0.5, 0.5};
  sim::Scene scene = scene_holding("dam-break", row);
  scene.has_masses = false;
  EXPECT_NEAR(sim::Simulation(Compute(default_device()), scene).read_particles().masses[3], 0.008, 1e-9);
}

TEST(Solvers, AnImpossibleSetUpNamesItsCause) {
  const Compute compute(default_device());
  for (const auto& [scene, message] : std::vector<std::pair<sim::Scene, std::string>>{
           {scene_holding("dam-break", {{{0.5, 0.5, 0.5}, {}, 1}, {{9, 0.5, 0.5}, {}, 1}}),
            "particle 2, at (9, 0.5, 0.5), is outside the tank"},
           {scene_holding("dam-break", {{{0.5, 0.5, 0.5}, {}, 1}, {{1, 0.5, 0.5}, {}, 2}}), "water needs equal masses"},
           {scene_with("dam-break", {{"box.high.y", "0"}, {"particles.count", "99"}}),
            "box.high.y must be above box.low.y"},
           {scene_with("dam-break", {{"block.spacing", "0.1"}, {"particles.count", "9000"}}),
            "fit under the top of the tank"},
           {scene_with("dam-break", {{"block.spacing", "1e-6"}}), "particles are too many"},
           {scene_with("hourglass", {{"obstacles.upper.neck", "2"}}), "neck cannot be wider"},
           {scene_with("fireflies", {{"neighbours.radius", "1"}}), "neighbours.radius can be at most 0.19"},
       }) {
    const auto build = [&compute, &given = scene] { sim::Simulation(compute, given); };
    EXPECT_THAT(build, throws_with<InputError>(message));
  }
}

}  // namespace
}  // namespace substep::test
