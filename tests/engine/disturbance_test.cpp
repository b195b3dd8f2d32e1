// The whole Pacer in virtual time, while the step's cost changes or the driver misleads it.

#include "pacing/budget_controller.hpp"
#include "support/frames.hpp"
#include "support/virtual_machine.hpp"

#include <gtest/gtest.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

struct Jump {
  double step_ms;
  double factor;
  double noise;
};

class CostJump : public testing::TestWithParam<Jump> {};
INSTANTIATE_TEST_SUITE_P(Disturbance, CostJump,
                         testing::Values(Jump{2.0, 4.0, 0.0}, Jump{2.0, 0.25, 0.0}, Jump{0.01, 4.0, 0.02},
                                         Jump{0.01, 0.25, 0.02}, Jump{2.0, 4.0, 0.03}, Jump{8.0, 0.25, 0.03},
                                         Jump{100.0, 4.0, 0.02}, Jump{400.0, 0.25, 0.02}));

TEST_P(CostJump, MissesFewPeriodsAndSettles) {
  const Jump jump = GetParam();
  const auto tiles = static_cast<std::uint64_t>(jump.step_ms * std::max(jump.factor, 1.0) / 0.4) + 1;
  VirtualMachine machine({.step_cost = Milliseconds{jump.step_ms}, .tiles = tiles, .noise = jump.noise});
  machine.run(120);
  machine.hardware().step_cost *= jump.factor;
  EXPECT_LE(periods_missed(machine.run(30)), 8.0);
  for (const FrameRecord& record : machine.run(120)) {
    EXPECT_NEAR(record.simulation / *record.budget, 1.0, 0.1) << "frame " << record.frame;
    EXPECT_FALSE(record.late());
  }
}

TEST(Disturbance, FollowsARampUpAndDown) {
  VirtualMachine machine({.step_cost = 0.5ms, .noise = 0.02});
  machine.run(60);
  const std::vector<FrameRecord> frames =
      machine.run(400, [&](std::size_t frame) { machine.hardware().step_cost *= frame < 200 ? 1.02 : 1 / 1.02; });
  EXPECT_EQ(late_share(frames), 0.0);
  EXPECT_NEAR(mean(frames, [](const FrameRecord& r) { return r.simulation / *r.budget; }), 1.0, 0.1);
}

TEST(Disturbance, AFirstFrameThatCompilesShadersDoesNotSwellTheBudget) {
  VirtualMachine machine({});
  const auto first_is_slow = [&](std::size_t frame) { machine.hardware().prepare = frame == 0 ? 100ms : 0.3ms; };
  for (const FrameRecord& record : machine.run(10, first_is_slow)) EXPECT_LT(record.budget, 1.5 * record.period);
}

TEST(Disturbance, HeadroomFollowsTheNoise) {
  VirtualMachine calm({});
  VirtualMachine noisy({.noise = 0.15});
  calm.run(300);
  noisy.run(300);
  const std::vector<FrameRecord> frames = noisy.run(3000);
  EXPECT_GT(noisy.pacer().status().headroom, 3 * calm.pacer().status().headroom);
  EXPECT_LE(late_share(frames), 0.005);
  EXPECT_GE(kept(frames, 2ms), 0.78);
  EXPECT_GE(fresh_share(frames), 0.99);
}

TEST(Disturbance, ABatchThatDrawingInterruptedAddsNoHeadroom) {
  const auto headroom_when_drawn_at = [](Milliseconds drawn) {
    BudgetController controller;
    const FrameSpan frame{.grant = {.deadline = Instant{0.4ms}}, .submitted = Instant{0.5ms}, .drawn = Instant{drawn}};
    BatchSpan batch;
    batch.times.ended = Instant{1.2ms};
    for (int count = 0; count < 20; ++count) controller.learn(frame, {&batch, 1});
    return (controller.headroom(4ms) - BudgetController().headroom(4ms)).count();
  };
  EXPECT_NEAR(headroom_when_drawn_at(0.9ms), 0.0, 1e-9);
  EXPECT_NEAR(headroom_when_drawn_at(1.6ms), 0.8, 1e-9);
}

TEST(Disturbance, ALaptopWhoseClockHalves) {
  VirtualMachine machine({.step_cost = 1ms, .tiles = 16, .noise = 0.03, .draw = 3ms, .refresh = Hertz{144.0}},
                         {.rate = {144.0}});
  machine.run(144);
  // Every two seconds the clock halves, or recovers. That slows drawing as much as it does steps.
  const std::vector<FrameRecord> frames = machine.run(2880, [&](std::size_t frame) {
    const double slowdown = frame / 288 % 2 == 1 ? 2.0 : 1.0;
    machine.hardware().step_cost = 1ms * slowdown;
    machine.hardware().draw = 3ms * slowdown;
  });
  EXPECT_LT(late_share(frames), 0.01);
  EXPECT_GE(kept(Frames(frames).subspan(600, 250), 1ms), 0.45);
  EXPECT_GT(steps_in(Frames(frames).subspan(300, 250)), 25.0);
}

TEST(Disturbance, RareOutliersStayOutOfTheEstimate) {
  VirtualMachine machine({.outlier_every = 500});
  machine.run(60);
  const std::vector<FrameRecord> frames =
      machine.run(3000, [&](std::size_t) { EXPECT_NEAR(machine.pacer().status().step_cost->count(), 2.0, 0.1); });
  EXPECT_GE(kept(frames, 2ms), 0.85);
  EXPECT_LE(late_share(frames), 0.01);
  for (const FrameRecord& record : frames) EXPECT_EQ(record.cause, record.late() ? Cause::driver_outlier : Cause::none);
}

TEST(Disturbance, KeepsPacingBehindAStartLag) {
  for (const auto& [lag, least_kept] : {std::pair{2.0ms, 0.7}, {10.0ms, 0.25}}) {
    VirtualMachine machine({.start_lag = lag});
    machine.run(60);
    const std::vector<FrameRecord> frames = machine.run(600);
    EXPECT_EQ(late_share(frames), 0.0) << lag.count();
    EXPECT_GE(kept(frames, 2ms), least_kept) << lag.count();
    EXPECT_GE(fresh_share(frames), 0.99) << lag.count();
    EXPECT_GE(*frames.back().queue_wait, lag);
  }
}

using Timestamp = std::uint64_t (*)(std::uint64_t);
class WrongTimestamps : public testing::TestWithParam<Timestamp> {};
INSTANTIATE_TEST_SUITE_P(Disturbance, WrongTimestamps,
                         testing::Values(
                             +[](std::uint64_t) -> std::uint64_t { return 0; },
                             +[](std::uint64_t time) { return time * 42; },
                             +[](std::uint64_t time) { return time / 42; }, +[](std::uint64_t time) { return ~time; }));

TEST_P(WrongTimestamps, PacingGoesOnByTheHostClock) {
  for (const Milliseconds cost : {0.01ms, 2.0ms, 100.0ms}) {
    VirtualMachine machine({.step_cost = cost, .tiles = 400, .noise = 0.02, .timestamp = GetParam()});
    EXPECT_LE(periods_missed(machine.run(60)), 1.0) << cost.count();
    const std::vector<FrameRecord> frames = machine.run(600);
    EXPECT_TRUE(machine.pacer().status().host_timed);
    EXPECT_TRUE(frames.back().host_timed);
    EXPECT_FALSE(frames.back().queue_wait.has_value());
    EXPECT_LE(late_share(frames), 0.005) << cost.count();
    EXPECT_GE(kept(frames, cost), 0.8) << cost.count();
  }
}

}  // namespace
}  // namespace substep::test
