// Each fault must be named in at least nine of ten frames that it made late.

#include "driver/driver.hpp"
#include "support/counter_grid.hpp"
#include "support/devices.hpp"
#include "support/frames.hpp"
#include "support/process.hpp"
#include "support/virtual_machine.hpp"

#include <atomic>
#include <csignal>
#include <thread>

#include <unistd.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

void expect_blamed(Frames frames, Cause cause) {
  std::map<std::string_view, int> tally;
  int late = 0;
  for (const FrameRecord& record : frames) {
    if (!record.late()) continue;
    ++late;
    ++tally[name(record.cause)];
    EXPECT_THAT(record.why, testing::MatchesRegex("The frame took [0-9.]+ ms against [0-9.]+ ms: [^,;]+\\."));
  }
  EXPECT_GE(late, 10);
  EXPECT_GE(tally[name(cause)], 0.9 * late) << testing::PrintToString(tally);
}

/// Runs with `disturb` applied to the hardware in three frames of every 40.
std::vector<FrameRecord> with_spells(const Hardware& calm, const PacingSettings& settings, void (*disturb)(Hardware&)) {
  VirtualMachine machine(calm, settings);
  machine.run(40);
  return machine.run(1600, [&](std::size_t frame) {
    machine.hardware() = calm;
    if (frame % 40 < 3) disturb(machine.hardware());
  });
}

const PacingSettings fixed_five{.pacing = Pacing::fixed, .steps_per_frame = 5};
const Hardware quiet{.noise = 0.02};

class Causes : public testing::TestWithParam<PacingSettings> {};
INSTANTIATE_TEST_SUITE_P(Virtual, Causes,
                         testing::Values(PacingSettings{},
                                         PacingSettings{.pacing = Pacing::fixed, .steps_per_frame = 7}));

TEST_P(Causes, AnOutlier) {
  VirtualMachine machine({.noise = 0.02, .outlier_every = 101}, GetParam());
  machine.run(40);
  expect_blamed(machine.run(3000), Cause::driver_outlier);
}

TEST_P(Causes, SlowDrawing) {
  expect_blamed(with_spells(quiet, GetParam(), [](Hardware& h) { h.draw = 25ms; }), Cause::drawing);
}

TEST_P(Causes, ASlowSwap) {
  expect_blamed(with_spells(quiet, GetParam(), [](Hardware& h) { h.swap = 30ms; }), Cause::present);
}

TEST_P(Causes, ASlowHandoff) {
  expect_blamed(with_spells(quiet, GetParam(), [](Hardware& h) { h.snapshot = 15ms; }), Cause::handoff);
}

TEST_P(Causes, AStepThatCostsMore) {
  expect_blamed(with_spells(quiet, GetParam(), [](Hardware& h) { h.step_cost *= 8; }), Cause::step_cost);
}

TEST(VirtualCauses, AStartLag) {
  expect_blamed(with_spells(quiet, fixed_five, [](Hardware& h) { h.start_lag = 10ms; }), Cause::start_lag);
}

TEST(VirtualCauses, AnEnqueueThatBlocks) {
  VirtualMachine machine({.noise = 0.02, .blocking_every = 101}, fixed_five);
  machine.run(40);
  expect_blamed(machine.run(3000), Cause::blocking_call);
}

TEST(VirtualCauses, UnderVsyncTheDelayIsBlamedAndNotTheSwapThatFollows) {
  VirtualMachine machine({.noise = 0.02, .draw = 3ms, .refresh = Hertz{144.0}, .outlier_every = 101},
                         {.rate = {144.0}});
  machine.run(40);
  expect_blamed(machine.run(3000), Cause::driver_outlier);
}

TEST(VirtualCauses, WrongTimestampsAreFlaggedInTheSentence) {
  VirtualMachine machine({.timestamp = [](std::uint64_t time) { return time * 42; }}, {.loop = Loop::wall_clock});
  const std::vector<FrameRecord> frames = machine.run(15);
  expect_blamed(frames, Cause::backlog);
  EXPECT_THAT(frames.back().why, testing::HasSubstr("the driver's timestamps were wrong"));
}

TEST(VirtualCauses, TheCallersOwnDelayIsNotBlamedOnAnythingElse) {
  VirtualMachine machine(quiet);
  const std::vector<FrameRecord> frames = machine.run(200, [&](std::size_t frame) {
    if (frame % 10 == 9) machine.freeze(40ms);
  });
  expect_blamed(frames, Cause::unknown);
  EXPECT_THAT(frames[19].why, testing::HasSubstr("spent 40.0 ms between frames"));
}

// The frames that a fault made late are told from others by its size, which is twice the period or more.
std::vector<FrameRecord> on_the_test_driver(const test_driver::Faults& faults, Milliseconds size) {
  const Compute compute(default_device());
  CounterGrid grid(compute.queue());
  std::vector<FrameRecord> hit;
  const auto keep = [&](const FrameRecord& record) {
    const Milliseconds seen =
        std::max({record.simulation, record.enqueue, record.handoff.value_or(0ms), record.queue_wait.value_or(0ms)});
    if (record.frame > 30 && seen >= size) hit.push_back(record);
  };
  Pacer pacer(compute.queue(), grid, nullptr, {.settings = {.rate = {250}, .pacing = Pacing::fixed}, .on_frame = keep});
  for (int frame = 0; hit.size() < 60 && frame < 10'000; ++frame) {
    if (frame == 30) test_driver::set_faults(faults);
    pacer.begin_frame();
    pacer.end_frame();
  }
  return hit;
}

TEST(DriverCauses, AnOutlier) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  expect_blamed(on_the_test_driver({.outlier_every = 37}, 8ms), Cause::driver_outlier);
}

TEST(DriverCauses, AStartLag) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  expect_blamed(on_the_test_driver({.start_lag_ms = 20}, 20ms), Cause::start_lag);
}

TEST(DriverCauses, AnEnqueueThatBlocks) {
  if (!on_pocl()) GTEST_SKIP() << "needs PoCL";
  expect_blamed(on_the_test_driver({.blocking_every = 37}, 20ms), Cause::blocking_call);
}

// The process stops while the submit thread is busy, in a frame whose drawing has already taken several periods.
TEST(DriverCauses, AStopIsNotBlamedOnDrawing) {
  const Compute compute(default_device());
  CounterGrid grid(compute.queue());
  const Process waker({"sh", "-c", "until [ -e stopping ]; do sleep 0.05; done; while sleep 2; do kill -CONT $0; done",
                       std::to_string(getpid())});
  std::atomic<bool> woken = false;
  std::map<std::uint64_t, Cause> causes;
  {
    Pacer pacer(compute.queue(), grid, nullptr,
                {.settings = {.rate = {30}, .pacing = Pacing::fixed},
                 .on_frame = [&](const FrameRecord& record) { causes[record.frame] = record.cause; }});
    pacer.run_flat_out(4);  // Kernels are compiled here.
    for (int frame = 0; !causes.contains(2); ++frame) {
      pacer.begin_frame();
      if (frame == 2) {
        std::this_thread::sleep_for(220ms);
        pacer.post([&](cl_command_queue /*queue*/, std::uint64_t /*step*/) {
          waker.folder().write("stopping", "");
          EXPECT_EQ(std::raise(SIGSTOP), 0);
          woken = true;
        });
        ASSERT_TRUE(eventually([&] { return woken.load(); }));
      }
      pacer.end_frame();
    }
  }
  EXPECT_EQ(causes[2], Cause::host_descheduled);
}

}  // namespace
}  // namespace substep::test
