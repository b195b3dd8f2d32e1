// The shapes of work-groups: those that are measured, and those that follow from a device's limits.

#include "simulation/group_tuning.hpp"

#include "simulation/simulation_state.hpp"
#include "solvers/custom/kernel_range.hpp"
#include "solvers/gravity/tiling.hpp"
#include "support/own_scene.hpp"

#include <random>

namespace substep::test {
namespace {

// Passes that take a given time in each shape, in virtual time.
struct ModelStep {
  explicit ModelStep(std::vector<std::vector<double>> milliseconds) : costs(std::move(milliseconds)) {
    for (const std::vector<double>& cost : costs) {
      sim::Pass& pass = passes.emplace_back();
      pass.phase.name = std::to_string(passes.size());
      if (cost.size() > 1)
        pass.group_choice =
            std::make_shared<sim::GroupChoice>(sim::GroupChoice{.shapes = std::vector<sim::GroupShape>(cost.size())});
    }
  }

  [[nodiscard]] std::vector<std::size_t> chosen() const {
    std::vector<std::size_t> shapes;
    shapes.reserve(passes.size());
    for (const sim::Pass& pass : passes) shapes.push_back(pass.group_choice ? pass.group_choice->chosen : 0);
    return shapes;
  }

  bool tune(const std::string& subject = "model") {
    return sim::choose_shapes(passes, DeviceInfo{}, subject, [this](std::size_t index) {
      EXPECT_EQ(index, passes_run++ % passes.size());
      const Milliseconds time = Milliseconds(costs[index][chosen()[index]]) + delay();
      spent += time;
      return Seconds(time);
    });
  }

  std::vector<std::vector<double>> costs;
  sim::Passes passes;
  std::function<Milliseconds()> delay = [] { return Milliseconds{}; };
  std::size_t passes_run = 0;
  Milliseconds spent{};
};

class GroupTuning : public OwnScene {
 protected:
  void SetUp() override { set_variable("SUBSTEP_CACHE", cache.path().string()); }
  void TearDown() override { set_variable("SUBSTEP_CACHE", "off"); }

  // Each shape in turn is given to every pass, and the steps are sliced at random.
  static void expect_one_state_in_every_shape(const sim::Scene& scene, std::size_t shapes) {
    const Compute gpu(posing_as(DeviceKind::gpu));
    bool measured = false;
    sim::Simulation simulation(gpu, scene, [&] { measured = true; });  // Which must leave no trace in the state.
    EXPECT_TRUE(measured);
    simulation.run(2);

    set_variable("SUBSTEP_CACHE", "off");
    sim::Simulation reshaped(gpu, scene);
    for (std::size_t shape = 0; shape < shapes; ++shape) {
      const sim::Passes& passes = reshaped.state().stepper->passes();
      ASSERT_TRUE(passes.back().group_choice);
      for (const sim::Pass& pass : passes) {
        if (pass.group_choice) pass.group_choice->chosen = shape % pass.group_choice->shapes.size();
      }
      reshaped.reset();
      step_in_random_slices(reshaped, gpu, 2);
      EXPECT_EQ(reshaped.state_hash(), simulation.state_hash()) << shape;
    }
  }

  Folder cache;
};

TEST_F(GroupTuning, EachPassGetsItsFastestShapeUnlessTheGainIsSlight) {
  ModelStep step({{1.0, 0.9, 0.8}, {0.3}, {1.0, 0.99, 1.2}, {2.0, 2.2, 2.1, 1.9, 1.0, 1.5}});
  EXPECT_TRUE(step.tune());
  EXPECT_THAT(step.chosen(), testing::ElementsAre(2, 0, 0, 4));
  EXPECT_LT(step.spent, Milliseconds(250));
}

TEST_F(GroupTuning, ALaterRunTakesTheKeptShapesAndRunsNothing) {
  ASSERT_TRUE(ModelStep({{1.0, 0.5, 1.0}}).tune());
  ModelStep later({{1.0, 1.0, 0.5}});
  EXPECT_FALSE(later.tune());
  EXPECT_EQ(later.passes_run, 0U);
  EXPECT_THAT(later.chosen(), testing::ElementsAre(1));
  EXPECT_TRUE(later.tune("another scene"));
  EXPECT_THAT(later.chosen(), testing::ElementsAre(2));
}

TEST_F(GroupTuning, WithTheCacheOffNothingIsMeasured) {
  set_variable("SUBSTEP_CACHE", "off");
  ModelStep step({{1.0, 0.5}});
  EXPECT_FALSE(step.tune());
  EXPECT_EQ(step.passes_run, 0U);
}

TEST_F(GroupTuning, ASlowStepIsRunOnceAtMost) {
  ModelStep slow({{100.0, 50.0}});
  slow.tune();
  EXPECT_EQ(slow.passes_run, 1U);
  EXPECT_FALSE(slow.tune());

  ModelStep all_pairs({{5000.0}, {1.0, 0.5}});
  all_pairs.passes[0].phase.tiles = 10'000;
  EXPECT_FALSE(all_pairs.tune());
  EXPECT_EQ(all_pairs.passes_run, 0U);
}

TEST_F(GroupTuning, AnotherProgramsTimeSlicesRarelyWinASlowerShapeTheChoice) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  int misled = 0;
  for (int run = 0; run < 100; ++run) {
    ModelStep step({{1.0, 1.1, 1.1}});
    step.delay = [&] { return Milliseconds(random() % 2 == 0 ? 0.0 : static_cast<double>(random() % 40) / 10.0); };
    step.tune(std::to_string(run));
    misled += step.chosen()[0] != 0 ? 1 : 0;
  }
  EXPECT_LE(misled, 2);
}

// The sides are no multiple of any shape's.
TEST_F(GroupTuning, AFieldIsTheSameInEveryShape) {
  expect_one_state_in_every_shape(
      scene_of(R"(kernel = { file = "k.cl", steps = ["mix_in"] }
fields.u = { type = "uint", size = [259, 255] }
)",
               "kernel void mix_in(global const uint* u, global uint* next_u) {\n"
               "  next_u[CELL] = CELL + 3 * AT(u, get_global_id(0) + 1, get_global_id(1) + 1);\n}"),
      6);
}

TEST_F(GroupTuning, AUsersParticlesAreTheSameInEveryShape) {
  expect_one_state_in_every_shape(
      scene_of("kernel = { file = \"k.cl\", steps = [\"drift\"] }\nparticles = { source = 'ball', count = 65700 }\n",
               "kernel void drift(global real4* position) { position[get_global_id(0)].x += get_global_id(0); }"),
      3);
}

TEST_F(GroupTuning, SortedGrainsAreTheSameInEveryShape) {
  expect_one_state_in_every_shape(scene_with("ball-pit", {{"particles.count", "65700"}}), 3);
}

TEST_F(GroupTuning, AKernelThatCanTellItsShapeKeepsTheUsualOne) {
  for (const char* text :
       {"get_local_id(0)", "__local float x[4];", "get_num_groups(0)", "barrier(0)", "sub_group_any(1)", "asm(\"\")"})
    EXPECT_TRUE(sim::may_use_work_groups(text)) << text;
  const sim::Simulation simulation(
      Compute(posing_as(DeviceKind::gpu)),
      scene_of("kernel = { file = \"k.cl\", steps = [\"drift\"] }\nparticles = { source = 'ball', count = 65700 }\n",
               "kernel void drift(global real4* position) { position[get_global_id(0)].x = get_local_size(0); }"));
  EXPECT_FALSE(simulation.state().stepper->passes().back().group_choice);
}

DeviceInfo described_gpu(const std::string& vendor, std::uint32_t compute_units, std::size_t max_group_size) {
  DeviceInfo device;
  device.vendor = vendor;
  device.kind = DeviceKind::gpu;
  device.compute_units = compute_units;
  device.max_group_size = max_group_size;
  device.memory_bytes = device.max_buffer_bytes = 4ULL << 30U;
  return device;
}

TEST(DeviceShapes, ASmallerGpuTakesLargerBlocksOfBodiesSooner) {
  const auto block = [](const DeviceInfo& device, std::uint32_t count) {
    const sim::Tiling tiling = sim::choose_tiling(count, device, sizeof(float));
    return tiling.mutual() ? tiling.block : 0;
  };
  const DeviceInfo large = described_gpu("NVIDIA Corporation", 132, 1024);
  EXPECT_THAT((std::array{block(large, 4096), block(large, 16'384), block(large, 32'768), block(large, 65'536)}),
              testing::ElementsAre(0, 256, 512, 1024));
  const DeviceInfo small = described_gpu("Intel(R) Corporation", 96, 512);
  EXPECT_EQ(sim::items_at_once(small), 12U * 512U);
  EXPECT_THAT((std::array{block(small, 4096), block(small, 16'384)}), testing::ElementsAre(256, 1024));
}

}  // namespace
}  // namespace substep::test
