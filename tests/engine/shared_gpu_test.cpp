// Another program takes turns with the Pacer on the GPU, in virtual time.

#include "support/virtual_machine.hpp"
#include "telemetry/shared_gpu_marks.hpp"

#include <gmock/gmock.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

/// The frames at which the answer changed, which are by turns the start and the end of sharing.
std::vector<std::uint64_t> changes_of_sharing(const std::vector<FrameRecord>& frames) {
  std::vector<std::uint64_t> changes;
  for (const FrameRecord& record : frames) {
    const std::optional<bool> shared = gpu_shared_after(record.mark);
    if (!shared) continue;
    EXPECT_EQ(*shared, changes.size() % 2 == 0) << record.mark;
    changes.push_back(record.frame);
  }
  return changes;
}

auto soon_after(std::uint64_t frame) {
  return testing::AllOf(testing::Ge(frame), testing::Le(frame + 60));
}

TEST(SharedGpu, IsFoundFromTheStartThoughTheRateHolds) {
  for (const Hardware& hardware : {
           Hardware{.noise = 0.02, .draw = 3ms, .time_slice = 2ms},
           Hardware{.step_cost = 0.02ms, .tiles = 1, .noise = 0.02, .draw = 3ms, .time_slice = 2.3ms},
           Hardware{.noise = 0.02, .refresh = Hertz{60.0}, .time_slice = 2ms},
       }) {
    const std::vector<FrameRecord> frames = VirtualMachine(hardware).run(600);
    EXPECT_THAT(changes_of_sharing(frames), ElementsAre(soon_after(0)));
    EXPECT_LT(std::count_if(frames.begin(), frames.end(), std::mem_fn(&FrameRecord::late)), 30);
  }
}

TEST(SharedGpu, IsFollowedAsItComesAndGoes) {
  // At 144 Hz, batches are too short to be interrupted.
  for (const double rate : {60.0, 144.0}) {
    VirtualMachine machine({.noise = 0.02}, {.rate = {rate}});
    const std::vector<FrameRecord> frames = machine.run(1000, [&](std::size_t frame) {
      machine.hardware().time_slice = frame / 200 % 2 == 1 ? std::optional<Milliseconds>(2ms) : std::nullopt;
    });
    EXPECT_THAT(changes_of_sharing(frames),
                ElementsAre(soon_after(200), soon_after(400), soon_after(600), soon_after(800)))
        << rate;
  }
}

TEST(SharedGpu, IsTheCauseOfLateFrames) {
  VirtualMachine machine({.noise = 0.02, .time_slice = 2ms}, {.pacing = Pacing::fixed, .steps_per_frame = 6});
  machine.run(60);
  for (const FrameRecord& record : machine.run(50)) {
    EXPECT_EQ(record.cause, Cause::shared_gpu);
    EXPECT_THAT(record.why, testing::MatchesRegex("The frame took [^,;]+: another program is using the GPU[^,;]+\\."));
  }
  // The program's own delay is still its own.
  machine.freeze(200ms);
  EXPECT_THAT(machine.run(5), testing::Contains(testing::Field(&FrameRecord::cause, Cause::unknown)));
}

TEST(SharedGpu, IsNotFoundInOtherTroubles) {
  using Trouble = void (*)(Hardware&, std::size_t);
  for (const auto& [what, trouble] : std::vector<std::pair<const char*, Trouble>>{
           {"a costlier scene",
            [](Hardware&h, std::size_t frame) {
              h.step_cost = frame < 100 ? 2ms : 7ms;
              h.draw = frame < 100 ? 1ms : 6ms;
            }},
           {"an uneven scene", [](Hardware&h, std::size_t /*frame*/) { h.noise = 0.4; }},
           {"outliers", [](Hardware&h, std::size_t /*frame*/) { h.outlier_every = 7; }},
           {"a short start lag", [](Hardware&h, std::size_t /*frame*/) { h.start_lag = 2ms; }},
           {"a long start lag in an uneven scene",
            [](Hardware&h, std::size_t /*frame*/) {
              h.start_lag = 10ms;
              h.noise = 0.3;
            }},
           {"a start lag that begins, and slower drawing later",
            [](Hardware&h, std::size_t frame) {
              h.start_lag = frame < 100 ? 0ms : 2ms;
              h.draw = frame < 200 ? 1ms : 4ms;
            }},
       }) {
    VirtualMachine machine({.noise = 0.02});
    const auto disturb = [&machine, apply = trouble](std::size_t frame) { apply(machine.hardware(), frame); };
    EXPECT_THAT(changes_of_sharing(machine.run(400, disturb)), IsEmpty()) << what;
  }
}

TEST(SharedGpu, IsNotFoundWhileASliderIsDraggedOnADriverWithAStartLag) {
  VirtualMachine machine({.noise = 0.02, .start_lag = 1ms});
  const std::vector<FrameRecord> frames = machine.run(300, [&](std::size_t frame) {
    if (frame < 100) return;
    machine.hardware().step_cost = frame % 2 == 0 ? 1ms : 3ms;
    machine.pacer().mark("cost");
  });
  EXPECT_THAT(changes_of_sharing(frames), IsEmpty());
}

TEST(SharedGpu, OurOwnDrawingIsNotAnotherProgram) {
  // Steps resume by a forecast, and so wait behind drawing that keeps getting longer.
  VirtualMachine machine({.noise = 0.4, .refresh = Hertz{60.0}, .display = validation::DisplayKind{}});
  const std::vector<FrameRecord> frames = machine.run(600, [&](std::size_t frame) {
    machine.hardware().draw = Milliseconds{frame % 200 < 165 ? 1.0 : 0.3 * static_cast<double>(frame % 200 - 160)};
  });
  EXPECT_THAT(changes_of_sharing(frames), IsEmpty());
}

TEST(SharedGpu, ABusyCpuDeviceIsNotAGpu) {
  VirtualMachine machine({.noise = 0.02, .time_slice = 2ms, .drawing = DrawingDevice::same_cpu});
  EXPECT_THAT(changes_of_sharing(machine.run(200)), IsEmpty());
}

}  // namespace
}  // namespace substep::test
