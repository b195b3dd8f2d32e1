// Default counts, on models of devices: no test here reads a clock to judge a speed.

#include "support/devices.hpp"
#include "support/files.hpp"
#include "support/runs.hpp"

#include "simulation/count_search.hpp"
#include "simulation/default_count.hpp"
#include "simulation/reload.hpp"

#include <cmath>

namespace substep::test {
namespace {

using testing::HasSubstr;
using testing::Optional;

/// A device, by how many times longer than an H200 it takes over the same work.
struct ModelDevice {
  DeviceInfo info;
  double slowness = 1.0;
  double launch_ms = 0.005;
  double step_share = 0.8;
};

// The H200's and the CPU's figures are from docs/performance.md. The others are scaled by their memory's bandwidth.
const ModelDevice model_h200{{.name = "H200", .kind = DeviceKind::gpu}};
const ModelDevice model_rtx{{.name = "RTX 4060", .kind = DeviceKind::gpu}, 12.0};
const ModelDevice model_integrated{{.name = "Iris Xe", .kind = DeviceKind::gpu}, 70.0, 0.015};
const ModelDevice model_cpu{{.name = "Two cores", .kind = DeviceKind::cpu}, 490.0, 0.004, 0.5};

/// A built-in scene, by what it costs an H200 at 2^20 particles.
struct ModelScene {
  std::string name;
  double first_ms = 0.0;
  double developed_ms = 0.0;
  double launches = 6.0;
  double cost_power = 1.0;
  double time_step = 0.0;  ///< At 2^20 particles, if it shrinks with their spacing.
};

const ModelScene model_galaxy{"galaxy", 373.0, 373.0, 2.0, 2.0};
const ModelScene model_hourglass{"hourglass", 0.24, 0.46, 6.0, 1.0, 2.3e-5};
const ModelScene model_dam{"dam-break", 0.72, 0.72, 6.0, 1.0, 7.3e-5};
const std::vector<ModelScene> model_scenes{
    model_galaxy, model_hourglass, model_dam, {"collision", 6.0, 6.8, 20.0}, {"particle-life", 0.46, 1.12}};

/// Sizes one scene on one device.
struct ModelRun {
  ModelRun(ModelDevice on, ModelScene of, const Settings& settings = {})
      : device(std::move(on)), model(std::move(of)), scene(scene_with(model.name, settings)) {}

  [[nodiscard]] sim::CountTrial trial(std::size_t count, double work_ms) const {
    const double part = static_cast<double>(count) / 0x1p20;
    const Milliseconds step{model.launches * device.launch_ms +
                            work_ms * device.slowness * std::pow(part, model.cost_power)};
    const double time_step =
        model.time_step > 0.0 ? model.time_step / std::cbrt(part) : scene.parameters.at("dt").value;
    return {.count = count, .step = step, .time_step = time_step, .disturbed = busy};
  }

  /// The developed scene's speed in a window, over its stated one.
  [[nodiscard]] double held(std::size_t count) const {
    const sim::CountTrial developed = trial(count, model.developed_ms);
    return device.step_share * developed.time_step / developed.step.count() / scene.parameters.at("speed").value;
  }

  sim::DefaultCount size(std::size_t limit = 100'000'000) {
    tried.clear();
    return sim::find_default_count(scene, device.info, limit, [&](std::size_t count) {
      tried.push_back(count);
      return trial(count, model.first_ms);
    });
  }

  ModelDevice device;
  ModelScene model;
  sim::Scene scene;
  bool busy = false;
  std::vector<std::size_t> tried;
};

TEST(DefaultCounts, HoldTheStatedSpeedOrSayThatTheyCannot) {
  for (const ModelDevice& device : {model_h200, model_rtx, model_integrated, model_cpu}) {
    for (const ModelScene& model : model_scenes) {
      ModelRun run(device, model);
      const sim::DefaultCount result = run.size();
      SCOPED_TRACE(device.info.name + ", " + model.name + ", " + std::to_string(result.count));
      const sim::CountRule rule = sim::find_solver(run.scene.solver).count_rule(run.scene);
      if (result.shortfall) {
        EXPECT_LE(result.count, 2 * rule.smallest);
      } else {
        EXPECT_GE(run.held(result.count), 1.0);
        // Nor is it timid: four times as many would be too slow, or too many to draw.
        EXPECT_TRUE(run.held(4 * result.count) < 1.0 || 4 * result.count > rule.largest);
      }
      EXPECT_LE(run.tried.size(), 4U);
    }
  }
}

TEST(DefaultCounts, FollowTheDevicesSpeedAndNotItsDescription) {
  EXPECT_EQ(ModelRun(model_h200, model_galaxy).size().count, 98'304U);
  EXPECT_EQ(ModelRun(model_h200, model_dam).size().count, 131'072U);
  EXPECT_EQ(ModelRun(model_cpu, model_galaxy).size().count, 4096U);

  ModelDevice by_subslices = model_integrated;
  by_subslices.info.compute_units = 6;
  ModelDevice by_execution_units = model_integrated;
  by_execution_units.info.compute_units = 96;
  const std::size_t count = ModelRun(by_subslices, model_galaxy).size().count;
  EXPECT_EQ(ModelRun(by_execution_units, model_galaxy).size().count, count);
  EXPECT_GT(ModelRun(model_rtx, model_galaxy).size().count, count);
}

TEST(DefaultCounts, SayWhatSpeedToExpectOfASlowDevice) {
  EXPECT_THAT(ModelRun(model_cpu, model_hourglass).size().shortfall,
              Optional(testing::AllOf(HasSubstr("speed of 0.5"), HasSubstr("expect about 0."))));
  EXPECT_EQ(ModelRun(model_h200, model_hourglass).size().shortfall, std::nullopt);
}

TEST(DefaultCounts, StayWithinMemoryAndWhatCanBeDrawn) {
  const ModelScene cheap{"attractor", 0.001, 0.001, 2.0};
  EXPECT_EQ(ModelRun(model_h200, cheap).size().count, 1'048'576U);
  EXPECT_EQ(ModelRun(model_cpu, cheap).size().count, 16'384U);
  ModelRun cramped(model_h200, cheap);
  EXPECT_EQ(cramped.size(800).count, 768U);
  EXPECT_THAT(cramped.tried, testing::Each(testing::Le(800U)));
}

TEST(DefaultCounts, FindAUsersKernelThatLooksAtAllPairs) {
  for (const ModelDevice& device : {model_h200, model_rtx, model_integrated, model_cpu}) {
    ModelRun run(device, {"attractor", 700.0, 700.0, 1.0, 2.0});
    const std::size_t count = run.size().count;
    EXPECT_GE(run.held(count), 1.0) << device.info.name;
    EXPECT_LT(run.held(2 * count), 1.0) << device.info.name;
    for (const std::size_t tried : run.tried) EXPECT_LT(run.trial(tried, 700.0).step, Seconds(0.5));
  }
}

TEST(DefaultCounts, AreNotCutWhereLaunchesAreTheCost) {
  const sim::DefaultCount result = ModelRun(model_h200, {"attractor", 0.001, 0.001, 2.0}, {{"dt", "1e-6"}}).size();
  EXPECT_TRUE(result.shortfall);
  EXPECT_GE(result.count, 65'536U);
}

TEST(DefaultCounts, GiveAStepToEveryFrameWhateverTheUnits) {
  ModelRun long_steps(model_h200, model_galaxy, {{"dt", "1000"}});
  EXPECT_LT(long_steps.trial(long_steps.size().count, model_galaxy.first_ms).step, Hertz{60.0}.period());
  const sim::DefaultCount unstated = ModelRun(model_h200, model_galaxy, {{"dt", "1e-9"}, {"speed", "1"}}).size();
  EXPECT_EQ(unstated.count, 98'304U);
  EXPECT_EQ(unstated.shortfall, std::nullopt);
}

class KeptCounts : public testing::Test {
 protected:
  void SetUp() override { set_variable("SUBSTEP_CACHE", cache.path().string()); }
  void TearDown() override { set_variable("SUBSTEP_CACHE", "off"); }

  Folder cache;
};

TEST_F(KeptCounts, AreTheSameInEveryLaterRun) {
  const sim::DefaultCount first = ModelRun(model_cpu, model_hourglass).size();
  EXPECT_EQ(first.caveat, std::nullopt);
  ModelRun later(model_cpu, model_hourglass, {{"particles.seed", "7"}, {"look.size", "2"}, {"pacing", "fill"}});
  later.device.slowness = 1.0;
  EXPECT_EQ(later.size().count, first.count);
  EXPECT_EQ(later.size().shortfall, first.shortfall);
  EXPECT_THAT(later.tried, testing::IsEmpty());

  later.device.info.driver = "newer";
  EXPECT_GT(later.size().count, first.count);
}

TEST_F(KeptCounts, ChangeWithASettingOnlyIfTheCostDoes) {
  // So near the edge that a little noise would change the count.
  ModelDevice edge = model_h200;
  edge.slowness = 1.65;
  const std::size_t count = ModelRun(edge, model_galaxy).size().count;
  edge.slowness *= 1.1;
  EXPECT_EQ(ModelRun(edge, model_galaxy, {{"gravity.softening", "0.1"}}).size().count, count);
  EXPECT_LT(ModelRun(edge, model_galaxy, {{"dt", "0.001"}}).size().count, count);
  edge.info.name = "never measured";
  EXPECT_LT(ModelRun(edge, model_galaxy, {{"gravity.softening", "0.1"}}).size().count, count);
}

TEST_F(KeptCounts, AreMeasuredAgainForAnotherKernel) {
  ModelRun run(model_h200, {"attractor", 0.01, 0.01});
  const std::size_t count = run.size().count;
  run.scene.kernel->source += "// Dearer.";
  run.model.first_ms = 50.0;
  EXPECT_LT(run.size().count, count);
}

TEST_F(KeptCounts, AreMeasuredAgainIfDamaged) {
  ModelRun run(model_h200, model_dam);
  const std::size_t count = run.size().count;
  for (const auto& entry : std::filesystem::directory_iterator(cache / "measured")) {
    std::filesystem::resize_file(entry.path(), entry.file_size() / 2);
  }
  EXPECT_EQ(run.size().count, count);
  EXPECT_THAT(run.tried, testing::Not(testing::IsEmpty()));
  EXPECT_EQ(run.size().count, count);
  EXPECT_THAT(run.tried, testing::IsEmpty());
}

TEST_F(KeptCounts, SayWhenTheyCannotBeKeptOrTrusted) {
  ModelRun run(model_h200, model_galaxy);
  run.busy = true;
  EXPECT_THAT(run.size().caveat, Optional(HasSubstr("delete " + cache / "measured")));
  EXPECT_EQ(run.size().caveat, std::nullopt);

  set_variable("SUBSTEP_CACHE", cache.write("a file", ""));
  EXPECT_THAT(run.size().caveat, Optional(HasSubstr("cannot be written")));
  set_variable("SUBSTEP_CACHE", "off");
  EXPECT_THAT(run.size().caveat, Optional(HasSubstr("--particles 98304")));
}

TEST_F(KeptCounts, ComeFromTrialsThatLeaveNoMarkOnTheState) {
  const Compute compute(default_device());
  const sim::Scene scene = sim::load_scene("plummer");
  int trials = 0;
  const sim::Simulation measured(compute, scene, [&] { ++trials; });
  EXPECT_GT(std::exchange(trials, 0), 0);
  EXPECT_EQ(sim::Simulation(compute, scene, [&] { ++trials; }).count(), measured.count());
  const sim::Scene counted = scene_with("plummer", {{"particles.count", std::to_string(measured.count())}});
  EXPECT_EQ(sim::Simulation(compute, counted, [&] { ++trials; }).state_hash(), measured.state_hash());

  sim::Scene edited = scene;
  edited.parameters.set("dt", 1e-6);
  const sim::Reload reload = sim::apply_edit(measured.scene(), scene, edited);
  EXPECT_EQ(sim::Simulation(compute, reload.scene, [&] { ++trials; }).count(), measured.count());
  EXPECT_EQ(trials, 0);
}

}  // namespace
}  // namespace substep::test
