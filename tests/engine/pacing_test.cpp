// The whole Pacer in virtual time, on a device that tells the truth.

#include "support/frames.hpp"
#include "support/virtual_machine.hpp"

#include <substep/error.hpp>

#include <gtest/gtest.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

constexpr Milliseconds period_60{1000.0 / 60.0};

double mean_simulation(Frames frames) {
  return mean(frames, [](const FrameRecord& record) { return record.simulation.count(); });
}

class AnyStepCost : public testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(Pacing, AnyStepCost, testing::Values(0.001, 0.02, 0.4, 2.0, 7.0, 11.0, 14.0, 40.0, 1000.0));

TEST_P(AnyStepCost, HoldsTheRateAndKeepsTheThroughput) {
  const Milliseconds cost{GetParam()};
  VirtualMachine machine({.step_cost = cost, .tiles = static_cast<std::uint64_t>(cost / 0.2ms) + 1, .noise = 0.01});
  EXPECT_EQ(late_share(machine.run(60)), 0.0);
  const std::vector<FrameRecord> frames = machine.run(cost > 100ms ? 6000 : 600);

  EXPECT_EQ(late_share(frames), 0.0);
  EXPECT_GE(kept(frames, cost), 0.85);
  EXPECT_LE(machine.pacer().summary().latency->p99, 42ms);
  EXPECT_LE(machine.longest_batch(), 4.4ms);
  if (cost < *frames.back().budget) {
    EXPECT_GE(fresh_share(frames), 0.99);
  }
}

TEST(Pacing, HoldsHighRates) {
  for (const auto& [rate, least_kept] : {std::pair{144.0, 0.70}, {240.0, 0.55}}) {
    VirtualMachine machine({.step_cost = 0.14ms, .tiles = 2, .noise = 0.02, .draw = 1.1ms}, {.rate = {rate}});
    machine.run(240);
    const std::vector<FrameRecord> frames = machine.run(2000);
    EXPECT_EQ(late_share(frames), 0.0) << rate;
    EXPECT_GE(kept(frames, 0.14ms), least_kept) << rate;
    EXPECT_GE(fresh_share(frames), 0.99) << rate;
  }
}

TEST(Pacing, ShowsTheProgressOfALongStep) {
  VirtualMachine machine({.step_cost = 500ms, .tiles = 2000});
  machine.run(50);  // Through the first step, whose cost is unknown.
  const std::uint64_t step = machine.pacer().status().step;
  double progress = machine.pacer().status().step_progress;
  for (machine.run(1); machine.pacer().status().step == step; machine.run(1)) {
    const double before = std::exchange(progress, machine.pacer().status().step_progress);
    EXPECT_NEAR(progress - before, 0.03, 0.005);
  }
  EXPECT_GT(progress, 0.96);
}

TEST(Pacing, SpendsAManualBudget) {
  VirtualMachine machine({.step_cost = 3ms});
  for (const Milliseconds budget : {1.0ms, 5.0ms, 12.0ms}) {
    PacingSettings settings = machine.pacer().settings();
    settings.budget = budget;
    machine.pacer().configure(settings);
    machine.run(20);
    const std::vector<FrameRecord> frames = machine.run(100);
    EXPECT_NEAR(mean_simulation(frames), budget.count(), 0.1 * budget.count());
    EXPECT_EQ(frames.back().limit, Limit::budget);
  }
}

TEST(Pacing, ACapLimitsTheSteps) {
  VirtualMachine machine({.step_cost = 1ms}, {.steps_per_frame = 3});
  machine.run(20);
  for (const FrameRecord& record : machine.run(50)) {
    EXPECT_EQ(record.steps, 3U);
    EXPECT_EQ(record.limit, Limit::cap);
    EXPECT_TRUE(record.fresh);
  }
}

TEST(Pacing, FixedPacingRunsItsCountHoweverLongItTakes) {
  VirtualMachine machine({.step_cost = 5ms}, {.pacing = Pacing::fixed, .steps_per_frame = 10});
  const std::vector<FrameRecord> frames = machine.run(30);
  for (const FrameRecord& record : frames) {
    EXPECT_EQ(record.steps, 10U);
    EXPECT_EQ(record.shown_step, 10 * (record.frame + 1));
  }
  EXPECT_EQ(frames.back().cause, Cause::step_cost);
}

TEST(Pacing, WorkInFlightIsBoundedWhateverIsAsked) {
  for (const PacingSettings& settings : {PacingSettings{.budget = 1e6ms},
                                         {.rate = {0.1}},
                                         {.rate = {10'000}},
                                         {.pacing = Pacing::fixed, .steps_per_frame = 1'000'000'000},
                                         {.pacing = Pacing::realtime, .speed = 1e30}}) {
    VirtualMachine machine({}, settings);
    EXPECT_GT(steps_in(machine.run(40)) + static_cast<double>(machine.pacer().status().step), 0.0);
    EXPECT_LE(machine.deepest_backlog(), 12ms);
  }
}

TEST(Pacing, RealtimeFollowsTheWallClock) {
  for (const double speed : {0.05, 1.0, 2.5}) {
    VirtualMachine machine({}, {.pacing = Pacing::realtime, .speed = speed});
    machine.run(20);
    const std::vector<FrameRecord> frames = machine.run(600);
    EXPECT_NEAR(steps_in(frames) * 0.01 / Seconds(length_of(frames)).count(), speed, 0.01 * speed + 0.001);
    EXPECT_EQ(frames.back().limit, Limit::speed);
  }
}

TEST(Pacing, RealtimeDropsItsDebt) {
  VirtualMachine machine({.step_cost = 20ms}, {.pacing = Pacing::realtime, .speed = 3.0});
  const std::vector<FrameRecord> behind = machine.run(300);
  EXPECT_EQ(late_share(behind), 0.0);
  EXPECT_EQ(behind.back().limit, Limit::budget);
  machine.hardware().step_cost = 0.1ms;
  for (const FrameRecord& record : machine.run(100)) EXPECT_LE(record.steps, 7U);  // 5 keep up.
}

TEST(Pacing, AStoppedProcessDoesNotCatchUp) {
  VirtualMachine machine({.step_cost = 0.1ms}, {.pacing = Pacing::realtime, .speed = 3.0});
  machine.run(30);
  machine.hardware().oversleep = 30s;
  const std::vector<FrameRecord> frames = machine.run(30);
  for (const FrameRecord& record : frames) {
    EXPECT_GE(*record.frame_time, 0.95 * period_60);
    EXPECT_LE(record.steps, 11U);
    EXPECT_EQ(record.cause, record.late() ? Cause::host_descheduled : Cause::none);
  }
  EXPECT_EQ(total(frames, [](const FrameRecord& record) { return record.late(); }), 1.0);
}

TEST(Pacing, ARestIsNotAFrame) {
  VirtualMachine machine({});
  machine.run(30);
  machine.pacer().rest();
  machine.freeze(30s);
  const std::vector<FrameRecord> frames = machine.run(30);
  EXPECT_EQ(late_share(frames), 0.0);
  EXPECT_LT(machine.pacer().status().stepping_time, 1.1s);
}

TEST(Pacing, PausesAndSingleSteps) {
  VirtualMachine machine({.step_cost = 40ms, .tiles = 200});
  machine.run(10);
  PacingSettings settings = machine.pacer().settings();
  settings.paused = true;
  machine.pacer().configure(settings);
  machine.run(5);
  const std::uint64_t step = machine.pacer().status().step;
  EXPECT_EQ(mean_simulation(machine.run(10)), 0.0);

  machine.pacer().step_once();
  machine.pacer().step_once();
  const std::vector<FrameRecord> frames = machine.run(20);
  EXPECT_EQ(machine.pacer().status().step, step + 2);
  EXPECT_EQ(frames.back().shown_step, step + 2);
  EXPECT_EQ(frames.back().limit, Limit::paused);
  EXPECT_EQ(late_share(frames), 0.0);
}

TEST(Pacing, StopsAtTheLastStepAndShowsIt) {
  VirtualMachine machine({.step_cost = 0.3ms}, {.last_step = 333});
  const std::vector<FrameRecord> frames = machine.run(30);
  EXPECT_EQ(steps_in(frames), 333.0);
  EXPECT_EQ(frames.back().shown_step, 333U);
}

TEST(Pacing, ARestartForgetsTheOldCost) {
  VirtualMachine machine({.step_cost = 0.01ms, .tiles = 4000});
  machine.run(60);
  machine.pacer().drain();
  machine.hardware().step_cost = 800ms;
  machine.restart();
  EXPECT_EQ(late_share(machine.run(120)), 0.0);
  EXPECT_LE(machine.longest_batch(), 4.4ms);
  EXPECT_EQ(machine.pacer().status().generation, 1U);
  EXPECT_EQ(machine.pacer().status().step, 2U);
}

TEST(Pacing, AChangeRunsBetweenSteps) {
  VirtualMachine machine({.step_cost = 40ms, .tiles = 200});
  machine.run(9);
  std::vector<std::uint64_t> steps;
  machine.pacer().post([&](cl_command_queue, std::uint64_t step) { steps.push_back(step); });
  const std::uint64_t posted_at = machine.pacer().status().step;
  machine.run(10);
  ASSERT_EQ(steps.size(), 1U);
  EXPECT_LE(steps[0] - posted_at, 1U);
}

// A slider posts a change in every frame for as long as it is dragged.
TEST(Pacing, LongStepsGoOnWhileChangesKeepComing) {
  VirtualMachine machine({.step_cost = 40ms, .tiles = 200});
  machine.run(10);
  const auto frames =
      machine.run(100, [&](std::size_t) { machine.pacer().post([](cl_command_queue, std::uint64_t) {}); });
  EXPECT_GE(kept(frames, 40ms), 0.8);
}

TEST(Pacing, VsyncSnapsToADivisor) {
  VirtualMachine machine({.refresh = Hertz{144.0}}, {.rate = {60.0}});
  machine.run(30);
  const std::vector<FrameRecord> frames = machine.run(300);
  for (const FrameRecord& record : frames) {
    EXPECT_NEAR(record.frame_time->count(), 1000.0 / 72.0, 1e-6);
    EXPECT_LT(record.draw, 2ms);  // Waiting in the swap is not drawing.
  }
  EXPECT_GE(kept(frames, 2ms), 0.8);
}

TEST(Pacing, SlowDrawingLowersTheRateAndLeavesTimeForSteps) {
  VirtualMachine machine({.draw = 20ms});
  machine.run(60);
  const std::vector<FrameRecord> frames = machine.run(100);
  EXPECT_NEAR(machine.pacer().status().paced_rate.value, 30.0, 1e-9);
  EXPECT_GE(kept(frames, 2ms), 0.3);
  EXPECT_EQ(frames.back().limit, Limit::drawing);
  EXPECT_EQ(frames.back().cause, Cause::drawing);

  machine.hardware().draw = 2ms;
  machine.run(60);
  EXPECT_EQ(late_share(machine.run(60)), 0.0);
}

TEST(Pacing, FlatOutKeepsTheDeviceBusy) {
  VirtualMachine machine({.step_cost = 0.7ms});
  machine.pacer().run_flat_out(5000);
  EXPECT_EQ(machine.pacer().status().step, 5000U);
  EXPECT_NEAR(machine.pacer().status().stepping_time.count(), 3.5, 0.01);
}

TEST(Pacing, RefusesUnusableSettingsAndKeepsTheOld) {
  VirtualMachine machine({});
  const PacingSettings before = machine.pacer().settings();
  for (const PacingSettings& settings : {PacingSettings{.rate = {0.0}},
                                         {.rate = {std::nan("")}},
                                         {.budget = -1ms},
                                         {.steps_per_frame = 0},
                                         {.speed = 0.0},
                                         {.launch_cap = 0ms}}) {
    EXPECT_THROW(machine.pacer().configure(settings), InputError);
  }
  EXPECT_EQ(machine.pacer().settings(), before);
}

TEST(ComparisonLoops, WallClockStallsButNotForEver) {
  VirtualMachine machine({}, {.loop = Loop::wall_clock});
  const std::vector<FrameRecord> frames = machine.run(8);
  EXPECT_GT(*frames.back().frame_time, 1s);
  EXPECT_LT(*frames.back().frame_time, 2.2s);
  EXPECT_EQ(frames.back().cause, Cause::backlog);
}

TEST(ComparisonLoops, TheFinishLoopsHoldTheRateOnlyWhileAStepFits) {
  for (const Loop loop : {Loop::finish_each, Loop::finish_batch}) {
    VirtualMachine light({.step_cost = 2ms}, {.loop = loop});
    light.run(10);
    const std::vector<FrameRecord> frames = light.run(100);
    EXPECT_EQ(late_share(frames), 0.0);
    EXPECT_GE(kept(frames, 2ms), 0.8);

    VirtualMachine heavy({.step_cost = 40ms}, {.loop = loop});
    heavy.run(10);
    EXPECT_EQ(late_share(heavy.run(20)), 1.0);
  }
}

TEST(ComparisonLoops, SwitchLiveAndBack) {
  VirtualMachine machine({.step_cost = 25ms, .tiles = 100});
  for (const Loop loop : {Loop::finish_each, Loop::wall_clock, Loop::finish_batch, Loop::adaptive}) {
    PacingSettings settings = machine.pacer().settings();
    settings.loop = loop;
    machine.run(3);
    machine.pacer().configure(settings);
    EXPECT_GT(steps_in(machine.run(5)), 0.0);
  }
  EXPECT_EQ(late_share(machine.run(100)), 0.0);
}

}  // namespace
}  // namespace substep::test
