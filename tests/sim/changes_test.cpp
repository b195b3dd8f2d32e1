// Changing a parameter while a scene runs, and starting from particles that do not suit their scene.

#include "simulation/reload.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

#include <cmath>
#include <sstream>

namespace substep::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Far enough from its value to outgrow anything that was sized for that.
std::vector<double> other_values(const sim::ParameterSpec& spec, double time_step) {
  if (spec.is_choice())
    return {spec.words.size() > 1 ? std::fmod(spec.value + 1, static_cast<double>(spec.words.size())) : 0};
  if (spec.key == "dt") return {time_step / 2};
  const double base = spec.value != 0.0 ? spec.value : spec.has_slider() ? spec.slider_max / 4 : 0.1;
  std::vector<double> values;
  for (const double factor : {0.4, 2.5}) {
    if (spec.effect == sim::Effect::rebuild && !values.empty()) break;  // Each of those is slow to make.
    values.push_back(std::clamp(spec.whole ? std::round(base * factor) : base * factor, spec.min, spec.max));
  }
  return values;
}

// One entry of a vector or a matrix stands for the rest, and one obstacle of wave-tank for the others.
bool keeps_state_and_moves_it(const sim::ParameterSpec& spec) {
  const bool like_another = spec.key.ends_with(".y") || spec.key.ends_with(".z") ||
                            spec.key.starts_with("obstacles.beach") || spec.key.starts_with("obstacles.paddle") ||
                            (spec.key.starts_with("attraction.") && spec.key != "attraction.ab");
  return (spec.effect == sim::Effect::live || spec.effect == sim::Effect::rebuild) && !spec.key.starts_with("hand.") &&
         !like_another;
}

class EveryParameter : public testing::TestWithParam<const char*> {};

// The fresh start is a checkpoint of the same state, which a new simulation resumes with the new value from the outset.
TEST_P(EveryParameter, ChangedLiveMatchesAFreshStartFromTheSameState) {
  const Compute compute(default_device());
  const Folder folder;
  {
    sim::Simulation first(compute, scene_with(GetParam(), {{"particles.count", "300"}}));
    first.run(40);
    first.save(folder / "a.substep");
  }
  const sim::Scene saved = sim::load_checkpoint(folder / "a.substep");
  sim::Simulation earlier(compute, saved);
  // The state after three steps, or why there is none.
  const auto result_of = [&](const sim::Scene& scene, const std::function<void(sim::Simulation&)>& change) {
    try {
      sim::Simulation simulation(compute, scene);
      change(simulation);
      simulation.run(3);
      return simulation.state_hash();
    } catch (const Error& error) {
      return std::string(error.what());
    }
  };
  const auto no_change = [](sim::Simulation& /*simulation*/) {};
  const std::string unchanged = result_of(saved, no_change);
  int effective = 0;
  for (const sim::ParameterSpec& spec : saved.parameters.all()) {
    if (!keeps_state_and_moves_it(spec)) continue;
    for (const double value : other_values(spec, saved.resumed->clock.time_step)) {
      sim::Scene changed = saved;
      spec.is_choice() ? changed.parameters.set(spec.key, spec.words.at(static_cast<std::size_t>(value)))
                       : changed.parameters.set(spec.key, value);
      const sim::Scene resumed = changed;
      std::string live;
      if (spec.effect == sim::Effect::live) {
        live = result_of(saved, [&](sim::Simulation& next) { next.set(spec.key, value); });
      } else {
        // As a reload does it: the new simulation makes its own particles, and then takes over the earlier one's.
        changed.resumed.reset();
        live = result_of(changed, [&](sim::Simulation& next) { next.take_over(earlier); });
        if (live.find("can take over only") != std::string::npos || live.find("outside the tank") != std::string::npos)
          continue;
      }
      EXPECT_EQ(live, result_of(resumed, no_change)) << spec.key << " = " << value;
      effective += live != unchanged ? 1 : 0;
    }
  }
  EXPECT_GE(effective, 4);
}

INSTANTIATE_TEST_SUITE_P(Changes, EveryParameter,
                         testing::Values("plummer", "collision", "wave-tank", "ball-pit", "hourglass", "particle-life",
                                         "flock", "fireflies", "flood"));

sim::Reload edited(const sim::Scene& running, const std::string& text, const std::string& from, const std::string& to) {
  std::string after = text;
  after.replace(after.find(from), from.size(), to);
  return sim::apply_edit(running, sim::parse_scene(text, "in"), sim::parse_scene(after, "in"));
}

// A grain's size follows from its mass and the density, so the same grains would no longer fit where they are.
TEST(Changes, AnotherDensityStartsGrainsAgain) {
  const std::string text = read_file(fixture("everyday/scenes/grains.toml"));
  EXPECT_FALSE(edited(sim::parse_scene(text, "in"), text, "density = 1000.0", "density = 400.0").keeps_state);
  EXPECT_TRUE(edited(sim::parse_scene(text, "in"), text, "friction = 0.1", "friction = 0.4").keeps_state);
}

TEST(Changes, ACountOfAutoIsKeptThroughAnEditThatNeedsAnotherSolver) {
  const Compute compute(default_device());
  const std::string counter =
      "version = 1\nparticles = { source = 'ball', count = 'auto' }\narrays.age = 'real'\nkernel.steps = 'k'\n"
      "kernel.source = 'kernel void k(global real* age) { age[get_global_id(0)] += 1; }'";
  const std::string stars =
      "version = 1\nparticles = { source = 'plummer', count = 'auto' }\ngravity.method = 'direct'";
  for (const auto& [text, from, to] :
       {std::tuple{counter, "real* age", "real* age, NEIGHBOURS"}, {stars, "direct", "tree"}}) {
    sim::Scene scene = sim::parse_scene(text, "in");
    scene.auto_count = 300;  // No measurement would give this.
    sim::Simulation before(compute, scene);
    before.run(5);
    const sim::Reload reload = edited(before.scene(), text, from, to);
    ASSERT_TRUE(reload.keeps_state);
    sim::Simulation after(compute, reload.scene);
    after.take_over(before);
    EXPECT_EQ(after.count(), 300U);
    EXPECT_EQ(after.state_hash(), before.state_hash());
  }
}

std::vector<std::string> warnings_for(const std::string& name, const std::string& table,
                                      const Settings& settings = {}) {
  sim::Scene scene = scene_with(name, settings);
  sim::use_particle_file(scene, Folder().write("in.csv", table), "");
  return sim::Simulation(Compute(default_device()), scene).warnings();
}

TEST(Suitability, ParticlesInsideAnObstacleOrEachOtherAreWarnedOf) {
  EXPECT_THAT(
      warnings_for("ball-pit", read_file(fixture("everyday/scenes/sand-in-sphere.csv"))),
      ElementsAre(AllOf(HasSubstr("of 3 particles start inside the obstacle 'collider'"), HasSubstr("particle 1,"))));
  for (const char* name : {"ball-pit", "dam-break"}) {
    EXPECT_THAT(warnings_for(name, "x,y,z,mass\n0.1,0.1,0.9,1\n0.11,0.1,0.9,1\n"),
                ElementsAre(HasSubstr("0.01 m apart, too close for the size")));
    EXPECT_THAT(warnings_for(name, "x,y,z\n0.1,0.1,0.9\n0.11,0.1,0.9\n"), IsEmpty());
  }
}

TEST(Suitability, BodiesInOtherUnitsGetSettingsThatHoldThemInOrbit) {
  const std::string planets =
      "x,y,vx,vy,mass\n0,0,0,0,1.989e30\n1.082e11,0,0,35020,4.87e24\n1.496e11,0,0,29780,5.97e24\n2.279e11,0,0,24130,6."
      "4e23\n";
  const std::vector<std::string> warnings = warnings_for("plummer", planets);
  ASSERT_THAT(warnings, ElementsAre(AllOf(HasSubstr("gravity.constant = 1 "), HasSubstr("in SI units"))));

  Settings advised;
  std::istringstream words(warnings[0].substr(warnings[0].find("--set ") + 6));
  for (std::string word; words >> word;)
    advised.emplace_back(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
  sim::Scene scene = scene_with("plummer", advised);
  sim::use_particle_file(scene, Folder().write("in.csv", planets), "");
  sim::Simulation simulation(Compute(default_device()), scene);
  EXPECT_THAT(simulation.warnings(), IsEmpty());
  simulation.run(2000);
  const sim::Vector3 earth = simulation.read_particles().positions[2];
  EXPECT_NEAR(std::hypot(earth.x, earth.y) / 1.496e11, 1.0, 0.01);
  EXPECT_GT(earth.y, 1e11);

  EXPECT_THAT(warnings_for("plummer", planets, {{"gravity.constant", "6.674e-11"}}),
              ElementsAre(HasSubstr("Try --set dt=")));
  EXPECT_THAT(warnings_for("plummer", "x,y,mass\n0,0,1e-9\n1e-3,0,1e-9\n"),
              ElementsAre(HasSubstr("within gravity.softening")));
}

TEST(Suitability, ScenesOwnParticlesSuitThemWhenLoadedAgain) {
  const Compute compute(default_device());
  for (const char* name : {"galaxy", "collision", "solar-system", "dam-break", "hourglass", "ball-pit"}) {
    const Folder folder;
    sim::Simulation simulation(compute, scene_with(name, {{"particles.count", "500"}}));
    EXPECT_THAT(simulation.warnings(), IsEmpty()) << name;
    simulation.run(300);
    simulation.save(folder / "a.csv");
    EXPECT_THAT(warnings_for(name, read_file(folder / "a.csv")), IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace substep::test
