// Users' own kernels, particles and checkpoints, through the command line.

#include "support/devices.hpp"
#include "support/process.hpp"

#include <csignal>
#include <thread>

namespace substep::test {
namespace {

namespace fs = std::filesystem;

const Words tiny_cluster{"plummer", "--particles", "20", "--json"};

std::string hash_after(const Words& arguments, const Environment& environment = {}) {
  return run_substep(Words{"simulate"} + arguments, environment).json()["state_hash"];
}

std::vector<std::string> names_in(const Folder& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder.path())) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

TEST(OwnWork, NewWritesAStartThatRunsAndResumesWithoutItsFiles) {
  const Folder folder;
  const Result made = run_substep({"new", folder / "it's mine"});
  ASSERT_EQ(made.status, 0) << made.err;
  EXPECT_THAT(made.out, testing::HasSubstr(R"(/it'\''s mine/scene.toml')"));
  EXPECT_EQ(run_substep({"new", folder / "it's mine"}).status, 2);

  const Words own{folder / "it's mine", "--particles", "500", "--set", "jitter=0.2", "--json", "--steps"};
  const std::string whole = hash_after(own + Words{"30"});
  EXPECT_NE(hash_after(own + Words{"10", "--save", folder / "a.substep"}), whole);
  fs::remove_all(folder / "it's mine");
  const auto resumed =
      run_substep({"--load", folder / "a.substep", "--steps", "20", "--offscreen", "--size", "64x64", "--json"}).json();
  EXPECT_EQ(resumed["state_hash"], whole);
  EXPECT_EQ(resumed["scene"], "it's mine");
  EXPECT_EQ(resumed["steps"], 20);
  EXPECT_EQ(resumed["total_steps"], 30);
}

TEST(OwnWork, LoadedParticlesAreCalledByTheirFilesName) {
  const Folder folder;
  const Words limits{"--steps", "1", "--json"};
  const Words load{"--load", folder.write("my stars.xyz", "1 2 3\n4 5 6\n"), "--save", folder / "a.substep"};
  const Words drawn{"--offscreen", "--size", "64x64", "--capture", folder / "a.csv"};
  EXPECT_EQ(run_substep(load + drawn + limits).json()["scene"], "my stars");
  EXPECT_THAT(read_file(folder / "a.csv"), testing::HasSubstr("my stars"));
  EXPECT_EQ(run_substep(Words{"simulate", "--load", folder / "a.substep"} + limits).json()["scene"], "my stars");
}

TEST(OwnWork, SavingEveryKStepsGivesTheSameFilesDrawnOrNot) {
  const Folder flat_out;
  const Folder drawn;
  const Words series = tiny_cluster + Words{"--steps", "25", "--save-every", "10", "--save"};
  EXPECT_EQ(hash_after(series + Words{flat_out / "a.ply"}),
            run_substep(series + Words{drawn / "a.ply", "--offscreen", "--size", "64x64"})
                .json()["state_hash"]
                .get<std::string>());
  EXPECT_THAT(names_in(flat_out), testing::ElementsAre("a-00000000.ply", "a-00000010.ply", "a-00000020.ply", "a.ply"));
  for (const std::string& name : names_in(flat_out))
    EXPECT_EQ(read_file(drawn / name), read_file(flat_out / name)) << name;
  EXPECT_EQ(hash_after({"plummer", "--load", drawn / "a-00000010.ply", "--steps", "0", "--json"}),
            hash_after(tiny_cluster + Words{"--steps", "10"}));
}

TEST(OwnWork, AKillNeverCostsTheCheckpoint) {
  const Folder folder;
  const std::string path = folder / "a.substep";
  for (int round = 0; round < 4; ++round) {
    fs::remove(path);
    Process saving(
        substep_with(Words{"simulate"} + tiny_cluster + Words{"--steps", "1e9", "--save-every", "1", "--save", path}));
    ASSERT_TRUE(eventually([&] { return fs::exists(path); }));
    std::this_thread::sleep_for(std::chrono::milliseconds(7 * round));
    saving.signal(SIGKILL);
    saving.wait();
    const auto resumed = run_substep({"simulate", "--load", path, "--steps", "0", "--json"}).json();
    EXPECT_EQ(resumed["state_hash"], hash_after(tiny_cluster + Words{"--steps", resumed["total_steps"].dump()}));
  }
}

TEST(OwnWork, AStateThatIsNotFiniteStopsTheRunAndSparesTheCheckpoint) {
  const Folder folder;
  folder.write("a.substep", "the earlier one");
  const std::string scene = folder.write("a.toml", R"(version = 1
particles = { source = "ball", count = 9 }
kernel.steps = "k"
kernel.source = "kernel void k(global real4* velocity, uint step) { if (step == 5 && get_global_id(0) == 3) velocity[3] = NAN; }")");
  for (const Words& command : {Words{"simulate"}, Words{"run", "--offscreen", "--size", "64x64"}}) {
    const Result result = run_substep(command + Words{scene, "--steps", "1e12", "--save", folder / "a.substep"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err,
                testing::HasSubstr("particle 4 had a position or a velocity that is not finite: most likely"));
    EXPECT_EQ(read_file(folder / "a.substep"), "the earlier one");
  }
}

TEST(OwnWork, ProgramsAreCachedAndADamagedCacheIsRebuilt) {
  const Folder cache;
  const Folder folder;
  const auto run = [&](const std::string& value) {
    const std::string scene = folder.write("a.toml", R"(version = 1
particles = { source = "ball", count = 9 }
kernel.steps = "k"
kernel.source = 'kernel void k(global real4* velocity) { velocity[get_global_id(0)] = )" +
                                                         value + "; }'");
    return hash_after({scene, "--steps", "1", "--json"}, {{"SUBSTEP_CACHE", cache.path()}});
  };
  const std::string first = run("1");
  const std::vector<std::string> entries = names_in(cache);
  ASSERT_EQ(entries.size(), 2U);
  // A rebuilt entry is a new file, so it leaves a hard link behind.
  fs::create_hard_link(cache / entries[0], folder / "link");
  EXPECT_EQ(run("1"), first);
  EXPECT_EQ(fs::hard_link_count(folder / "link"), 2U);

  std::string flipped = read_file(cache / entries[0]);
  flipped[flipped.size() / 2] ^= 1;
  cache.write(entries[0], flipped);
  cache.write(entries[1], "short");
  EXPECT_EQ(run("1"), first);
  EXPECT_NE(read_file(cache / entries[0]), flipped);
  EXPECT_GT(fs::file_size(cache / entries[1]), 100U);

  EXPECT_NE(run("2"), first);
  EXPECT_EQ(names_in(cache).size(), 3U);
}

}  // namespace
}  // namespace substep::test
