// Even motion in virtual time: what each frame draws, against when the display shows it.

#include "pacing/playhead.hpp"
#include "base/statistics.hpp"
#include "support/frames.hpp"
#include "support/virtual_machine.hpp"
#include "telemetry/motion_meter.hpp"

#include <gtest/gtest.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

constexpr double true_rate = 59.94;

Hardware machine_with(Milliseconds step_cost) {
  return {.step_cost = step_cost,
          .tiles = static_cast<std::uint64_t>(step_cost / 0.2ms) + 1,
          .noise = 0.03,
          .refresh = Hertz{true_rate},
          .display = validation::DisplayKind::queued_two,
          .waking = 0.06ms};
}

struct Motion {
  double steps_per_second = 0.0;
  std::vector<double> errors;  ///< In milliseconds, against that speed.
  std::vector<FrameRecord> frames;
};

// From the display's record and the positions drawn, with nothing of the Pacer's own.
Motion motion_over(VirtualMachine& machine, std::size_t count) {
  const std::size_t first = machine.drawn().size();
  Motion motion{.frames = machine.run(count)};
  const auto& images = machine.display().images();
  const std::vector<Drawn>& drawn = machine.drawn();
  motion.steps_per_second =
      (drawn.back().position - drawn[first].position) / Seconds(images.back().shown - images[first].shown).count();
  for (std::size_t index = first + 1; index < drawn.size(); ++index) {
    const Seconds moved{(drawn[index].position - drawn[index - 1].position) / motion.steps_per_second};
    motion.errors.push_back(std::abs(Milliseconds(moved - (images[index].shown - images[index - 1].shown)).count()));
  }
  return motion;
}

class MotionAtAnyCost : public testing::TestWithParam<double> {};
INSTANTIATE_TEST_SUITE_P(Motion, MotionAtAnyCost, testing::Values(0.001, 0.05, 1.3, 4.0, 9.0, 14.0, 25.0, 400.0));

TEST_P(MotionAtAnyCost, FillMovesEvenlyAndKeepsTheThroughput) {
  const Milliseconds cost{GetParam()};
  VirtualMachine raw(machine_with(cost));
  VirtualMachine smooth(machine_with(cost), {.smooth = true});
  const std::size_t settling = cost > 100ms ? 300 : 60;
  raw.run(settling);
  smooth.run(settling);
  const Motion uneven = motion_over(raw, 3000);
  const Motion even = motion_over(smooth, 3000);

  EXPECT_LT(percentile(even.errors, 0.99), 1.0);
  EXPECT_GE(even.steps_per_second, 0.98 * uneven.steps_per_second);
  EXPECT_LT(smooth.pacer().summary().animation_error.value().p50, 0.3ms);
  EXPECT_EQ(late_share(even.frames), 0.0);
  if (cost < 2ms) return;  // Whole steps are even enough then.
  // The Pacer's own figure sees the judder that the display does.
  EXPECT_GT(percentile(uneven.errors, 0.99), 1.0);
  EXPECT_NEAR(raw.pacer().summary().animation_error.value().p99.count(), percentile(uneven.errors, 0.99),
              0.25 * percentile(uneven.errors, 0.99));
}

TEST(Motion, RealtimePlaysAtExactlyItsSpeed) {
  // The time step is 0.01: from a step in 0.4 s to hundreds in a frame, and then slow steps that only just keep up.
  for (const auto& [speed, cost] :
       {std::pair{0.025, 0.02ms}, {1.0, 0.02ms}, {3.0, 0.02ms}, {200.0, 0.02ms}, {1.0, 7.5ms}, {0.025, 300.0ms}}) {
    SCOPED_TRACE(testing::Message() << speed << " at " << cost.count());
    VirtualMachine machine(machine_with(cost), {.pacing = Pacing::realtime, .speed = speed, .smooth = true});
    machine.run(200);
    EXPECT_NEAR(machine.drawn().back().position * 0.01, 200 / true_rate * speed, 0.1 * speed + 0.02);
    const Motion motion = motion_over(machine, 2000);
    EXPECT_NEAR(motion.steps_per_second * 0.01, speed, 0.001 * speed);
    EXPECT_LT(percentile(motion.errors, 0.995), 0.3);
    EXPECT_NEAR(machine.pacer().summary().real_time_ratio.value_or(0.0), speed, 0.01 * speed);
  }
}

// As a field alone is drawn.
TEST(Motion, RealtimeKeepsItsSpeedWhenFramesShowTheNewestStep) {
  const Milliseconds period{20.0};
  for (const double time_step : {0.05, 0.02, 0.003}) {
    Playhead playhead;
    double steps = 0.0;
    for (int frame = 0; frame < 500; ++frame) {
      Grant grant{.settings = {.pacing = Pacing::realtime, .smooth = true}, .elapsed = period};
      playhead.advance(grant, {.progress = steps, .time_step = time_step, .period = period});
      steps = std::max(steps, static_cast<double>(grant.needed_step.value()));
      playhead.showed(steps);
    }
    EXPECT_NEAR(steps * time_step, 10.0, 0.15) << time_step;
  }
}

TEST(Motion, RealtimeThatCannotKeepUpIsStillEven) {
  VirtualMachine machine(machine_with(6ms), {.pacing = Pacing::realtime, .speed = 5.0, .smooth = true});
  machine.run(90);
  const Motion behind = motion_over(machine, 1000);
  EXPECT_LT(percentile(behind.errors, 0.99), 1.0);
  EXPECT_GT(behind.steps_per_second * 6ms, 0.85s);

  machine.hardware().step_cost = 0.1ms;
  machine.run(60);
  EXPECT_NEAR(motion_over(machine, 100).steps_per_second, 500.0, 2.0);  // With no rush to make up for it.
}

TEST(Motion, RealtimeMakesUpForLateFrames) {
  VirtualMachine machine(machine_with(0.1ms), {.pacing = Pacing::realtime, .speed = 3.0, .smooth = true});
  machine.run(60);
  const double position = machine.drawn().back().position;
  const Instant start = machine.now();
  machine.run(2000, [&](std::size_t frame) { machine.hardware().draw = frame % 20 == 0 ? 18ms : 1.5ms; });
  EXPECT_NEAR((machine.drawn().back().position - position) / Seconds(machine.now() - start).count(), 300.0, 3.0);
}

// A straight line between snapshots that are dozens of steps apart would cut across the particles' curves.
TEST(Motion, WithManyStepsInAFrameTheSnapshotIsOfTheFramesOwnStep) {
  for (const Pacing pacing : {Pacing::fill, Pacing::realtime}) {
    VirtualMachine machine(machine_with(0.3ms), {.pacing = pacing, .speed = 20.0, .smooth = true});
    machine.run(1060);
    const auto settled = std::span(machine.drawn()).last(1000);
    EXPECT_LE(std::count_if(settled.begin(), settled.end(), [](const Drawn& d) { return d.beyond >= 1.0; }), 5);
  }
}

TEST(Motion, FollowsAChangeOfCostWithinTwoSecondsAndNeverGoesBack) {
  VirtualMachine machine(machine_with(2ms), {.smooth = true});
  for (const Milliseconds cost : {2.0ms, 8.0ms, 0.5ms, 3.0ms}) {
    machine.hardware().step_cost = cost;
    machine.run(120);
    EXPECT_LT(percentile(motion_over(machine, 300).errors, 0.99), 1.0) << cost.count();
  }
  EXPECT_TRUE(std::is_sorted(machine.drawn().begin(), machine.drawn().end(),
                             [](const Drawn& a, const Drawn& b) { return a.position < b.position; }));
}

TEST(Motion, AtAHighRateAWaveringThroughputIsFollowedWithNoSkip) {
  Hardware hardware = machine_with(0.1ms);
  hardware.refresh = Hertz{239.76};
  for (const std::size_t frames_between_changes : {90U, 110U, 130U, 150U, 170U, 190U}) {
    VirtualMachine machine(hardware, {.rate = {240}, .smooth = true});
    machine.run(240);
    const auto waver = [&](std::size_t frame) {
      machine.hardware().step_cost = frame / frames_between_changes % 2 == 0 ? 0.1ms : 0.115ms;
    };
    for (const FrameRecord& record : machine.run(1500, waver)) {
      ASSERT_LT(std::chrono::abs(record.animation_error.value()), 1.2ms)
          << frames_between_changes << ", frame " << record.frame;
    }
  }
}

TEST(Motion, APauseAndTheEndShowTheStateItself) {
  for (const Milliseconds cost : {0.02ms, 40.0ms}) {
    VirtualMachine machine(machine_with(cost), {.smooth = true});
    machine.run(100);
    PacingSettings settings = machine.pacer().settings();
    settings.paused = true;
    machine.pacer().configure(settings);
    const std::vector<FrameRecord> paused = machine.run(8);
    EXPECT_EQ(machine.drawn().back().position, static_cast<double>(machine.pacer().status().step));
    EXPECT_FALSE(paused.back().animation_error);

    settings.paused = false;
    settings.last_step = machine.pacer().status().step + 9;
    machine.pacer().configure(settings);
    machine.run(60);
    EXPECT_EQ(machine.drawn().back().position, static_cast<double>(*settings.last_step));
  }
}

TEST(Motion, TheErrorOfTwoTwoOneStepsIsAsWorkedByHand) {
  // Five steps in three frames of 15 ms are 9 ms a step, so two are 3 ms too many and one is 6 ms too few.
  MotionMeter meter;
  double time = 0.0;
  for (int frame = 0; frame < 200; ++frame) {
    time += frame % 3 == 2 ? 1.0 : 2.0;
    const std::optional<Milliseconds> error = meter.add(Instant(15ms * frame), time);
    EXPECT_EQ(error.has_value(), frame > 18) << frame;
    if (frame > 40) {
      EXPECT_NEAR(error->count(), frame % 3 == 2 ? -6.0 : 3.0, 0.25);
    }
  }
}

}  // namespace
}  // namespace substep::test
