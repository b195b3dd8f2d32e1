#include "pacing/cost_model.hpp"

#include <substep/error.hpp>

#include <gtest/gtest.h>

#include <random>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

/// Notes the order in which it is given tiles.
class TileLog final : public Workload {
 public:
  explicit TileLog(std::vector<Phase> phases) : phases_(std::move(phases)) {}
  [[nodiscard]] std::vector<Phase> phases() const override { return phases_; }
  void enqueue(cl_command_queue /*queue*/, const Slice& slice) override {
    EXPECT_GT(slice.tiles, 0U);
    EXPECT_EQ(slice.first_tile % phases_[slice.phase].tiles_per_wave, 0U);
    for (std::uint64_t index = 0; index < slice.tiles; ++index) {
      tiles.emplace_back(slice.step, slice.phase, slice.first_tile + index);
    }
  }

  std::vector<std::tuple<std::uint64_t, std::size_t, std::uint64_t>> tiles;

 private:
  std::vector<Phase> phases_;
};

// A step of 100 waves at 0.1 ms, then one wave at 0.5 ms.
Milliseconds true_cost(const CostModel& model, const Work& work) {
  const auto waves = [&](std::size_t phase) { return static_cast<double>(model.layout().waves_in(work, phase)); };
  return 0.01ms + 0.1ms * waves(0) + 0.5ms * waves(1);
}

CostModel trained_model() {
  CostModel model(StepLayout({{.name = "a", .tiles = 100}, {.name = "b"}}));
  Cursor cursor;
  for (int batch = 0; batch < 300; ++batch) {
    const Work work = model.plan(cursor, 4ms, no_last_step);
    model.learn(work, true_cost(model, work));
    cursor = work.to;
  }
  return model;
}

TEST(StepLayout, AnyPlansCoverEveryTileOnceInOrder) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<Phase> phases(random() % 4 + 1);
    for (Phase& phase : phases) phase = {.tiles = random() % 30 + 1, .tiles_per_wave = random() % 7 + 1};
    TileLog whole(phases);
    whole.enqueue_steps(nullptr, {.first = 0, .count = 20});

    TileLog sliced(phases);
    CostModel model{StepLayout(phases)};
    for (Cursor cursor; cursor.step < 20;) {
      const Work work = model.plan(cursor, Milliseconds(random() % 50), 20);
      model.layout().enqueue(work, sliced, nullptr);
      if (!work.empty()) model.learn(work, Milliseconds(random() % 9));
      cursor = work.to;
    }
    ASSERT_EQ(sliced.tiles, whole.tiles) << "seed " << seed;
  }
}

TEST(StepLayout, TheStateIsIntactOnlyWithinScratchPhases) {
  const StepLayout layout({{.tiles = 4, .scratch_only = true}, {.tiles = 4}});
  EXPECT_TRUE(layout.state_intact({.phase = 0, .wave = 3}));
  EXPECT_TRUE(layout.state_intact({.phase = 1, .wave = 0}));
  EXPECT_FALSE(layout.state_intact({.phase = 1, .wave = 1}));
}

TEST(StepLayout, RefusesAnEmptyStep) {
  EXPECT_THROW(StepLayout(std::vector<Phase>()), InputError);
  EXPECT_THROW(StepLayout({Phase{.tiles = 0}}), InputError);
}

TEST(CostModel, StartsWithOneWaveAndGrowsGently) {
  CostModel model(StepLayout({Phase{.tiles = 1'000'000}}));
  Cursor cursor;
  for (const std::uint64_t waves : {1U, 4U, 16U, 64U}) {
    const Work work = model.plan(cursor, 1000ms, no_last_step);
    EXPECT_EQ(model.layout().waves_in(work, 0), waves);
    model.learn(work, 0.01ms * static_cast<double>(waves));
    cursor = work.to;
  }
}

TEST(CostModel, LearnsTheCostOfAStep) {
  const CostModel model = trained_model();
  EXPECT_NEAR(model.step_cost()->count(), 10.5, 0.1);
  EXPECT_NEAR(true_cost(model, model.plan({}, 3ms, no_last_step)).count(), 2.95, 0.1);
}

TEST(CostModel, FallsAtOnceAndForgetsALoneOutlier) {
  CostModel model = trained_model();
  const Work usual = model.plan({}, 3ms, no_last_step);
  model.learn(usual, 11ms);
  EXPECT_NEAR(model.step_cost()->count(), 10.5, 0.1);
  const Work careful = model.plan({}, 3ms, no_last_step);
  EXPECT_LT(true_cost(model, careful), 1ms);
  model.learn(careful, true_cost(model, careful));
  EXPECT_NEAR(model.step_cost()->count(), 10.5, 0.1);
}

// A phase's last wave may be nearly empty, and a frame may end on it.
TEST(CostModel, BelievesAQuickBatchButNotOneQuickWave) {
  CostModel model = trained_model();
  model.learn({.from = {.wave = 99}, .to = {.phase = 1}}, 0.03ms);
  EXPECT_NEAR(model.step_cost()->count(), 10.5, 0.2);

  const Work usual = model.plan({}, 4ms, no_last_step);
  model.learn(usual, true_cost(model, usual) / 4);
  EXPECT_NEAR(model.predict(usual) / true_cost(model, usual), 0.25, 0.01);
}

TEST(CostModel, BelievesTwoSlowBatches) {
  CostModel model = trained_model();
  const Work work = model.plan({}, 3ms, no_last_step);
  model.learn(work, 4 * true_cost(model, work));
  model.learn(work, 4 * true_cost(model, work));
  EXPECT_NEAR(model.predict(work) / true_cost(model, work), 4.0, 0.1);
}

}  // namespace
}  // namespace substep::test
