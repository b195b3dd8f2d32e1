#include "io/checkpoint.hpp"

#include "support/checkpoint_parts.hpp"
#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

#include <substep/error.hpp>

namespace substep::test {
namespace {

class EveryScene : public testing::TestWithParam<std::string> {};

TEST_P(EveryScene, ResumesFromACheckpointBitForBit) {
  const Compute compute(default_device());
  FlatOut whole(compute, scene_with(GetParam(), {{"particles.count", "700"}}));
  whole.to_step(5);
  whole.pacer.post(whole.simulation.adjust("dt", whole.simulation.workload().time_step() / 2));
  whole.to_step(11);
  const std::string halfway = whole.simulation.state_hash();
  const Folder folder;
  sim::save_checkpoint(folder / "a.substep", whole.simulation.scene(), sim::saved_state_of(whole.simulation));
  whole.to_step(20);
  ASSERT_NE(whole.simulation.state_hash(), halfway);

  FlatOut resumed(compute, sim::load_checkpoint(folder / "a.substep"));
  EXPECT_EQ(resumed.simulation.scene().name, GetParam());
  resumed.to_step(9);
  EXPECT_EQ(resumed.simulation.state_hash(), whole.simulation.state_hash());
  EXPECT_EQ(resumed.simulation.time_at(9), whole.simulation.time_at(20));

  resumed.simulation.reset();
  EXPECT_EQ(resumed.simulation.state_hash(), halfway);
  step_in_random_slices(resumed.simulation, compute, 9);
  EXPECT_EQ(resumed.simulation.state_hash(), whole.simulation.state_hash());
}

INSTANTIATE_TEST_SUITE_P(Checkpoint, EveryScene, testing::ValuesIn(sim::built_in_scenes()), [](const auto& scene) {
  std::string name = scene.param;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

// Each step adds each particle's `load` to its cell. It was saved after two.
TEST(Checkpoint, Version1WithAFieldAndColumnsStillOpens) {
  sim::Simulation simulation(Compute(default_device()), sim::load_checkpoint(fixture("checkpoint-v1-field.substep")));
  simulation.run(1);
  EXPECT_THAT(simulation.read_field("heap"), testing::ElementsAre(1.5, 0, 0, 0, 0, 6));
  EXPECT_EQ(simulation.measure().metrics.at(0).value, 7.5);
  const Folder folder;
  simulation.save(folder / "a.csv");
  EXPECT_THAT(read_file(folder / "a.csv"), testing::EndsWith(",0,128,255,second,2\n"));
}

// Its kernel adds `speed_x * dt` to x, and 1 to `visits`, in each step.
TEST(Checkpoint, Version1StillOpens) {
  const Compute compute(default_device());
  FlatOut run(compute, sim::load_checkpoint(fixture("checkpoint-v1.substep")));
  EXPECT_EQ(run.simulation.time_at(0), 1.5);
  const sim::Particles particles = run.to_step(2);
  ASSERT_EQ(particles.size(), 2U);
  EXPECT_EQ(particles[1].position, glm::dvec3(4 + 5 * 2 * 0.5, 5, 6));
  EXPECT_EQ(run.simulation.read_particles().columns.at(0).values, (std::vector<double>{5, 5}));
}

TEST(Checkpoint, DamageIsNamed) {
  const std::string whole = read_file(fixture("checkpoint-v1.substep"));
  const auto changed = [&](std::size_t at, char to) {
    std::string bytes = whole;
    bytes[at] = to;
    return bytes;
  };
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "a.substep: this is not a Substep checkpoint"},
           {whole.substr(0, 100), "truncated: it ends inside its header"},
           {whole.substr(0, whole.size() - 1), "the checkpoint is truncated: it has"},
           {changed(19, '2'), "this is a version 2 checkpoint"},
           {changed(21, '!'), "its header cannot be read"},
           {changed(whole.size() - 100, '!'), "its checksum does not match"},
       }) {
    EXPECT_THAT([&given = bytes] { return sim::parse_checkpoint(given, "a.substep"); },
                throws_with<InputError>(message));
  }
}

TEST(Checkpoint, ImpossibleContentsUnderARightChecksumAreNamed) {
  const CheckpointParts whole(read_file(fixture("checkpoint-v1.substep")));
  const auto with_field = [&](const char* key, const nlohmann::json& value) {
    CheckpointParts parts = whole;
    nlohmann::json header = nlohmann::json::parse(parts.header);
    header[key] = value;
    parts.header = header.dump();
    return parts.joined();
  };
  const auto with_array = [&](const char* name, std::size_t zero_bytes) {
    CheckpointParts parts = whole;
    parts.arrays[name] = std::string(zero_bytes, '\0');
    return parts.with_sizes().joined();
  };
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {with_field("particles", 1.5), "'particles' in its header is not a possible count"},
           {with_field("step", -1), "'step' in its header is not a possible count"},
           {with_field("epoch_step", 4), "its step and its time do not agree"},
           {with_field("dt", -0.5), "its time step is not above 0"},
           {with_field("radius", 0), "extent is not above 0"},
           {with_field("smallest_mass", 1), "above its largest"},
           {with_array("visits", 1000), "its array 'visits' does not fit"},
           {with_array("id", 1024), "id is repeated"},
       }) {
    EXPECT_THAT([&given = bytes] { return sim::parse_checkpoint(given, "a.substep"); },
                throws_with<InputError>(message));
  }
}

}  // namespace
}  // namespace substep::test
