// The Pacer behind each kind of display, in virtual time. The display's own record of what it showed is the judge.

#include "base/statistics.hpp"
#include "pacing/refresh_search.hpp"
#include "support/frames.hpp"
#include "support/virtual_machine.hpp"

#include <gtest/gtest.h>

#include <random>

namespace substep::test {
namespace {

using namespace std::chrono_literals;
using validation::DisplayKind;

Hardware desktop_with(std::optional<DisplayKind> kind, double rate) {
  Hardware hardware{.step_cost = 0.3ms, .tiles = 4, .noise = 0.02, .draw = 1ms, .display = kind, .waking = 0.06ms};
  if (kind) hardware.refresh = Hertz{rate};
  return hardware;
}

std::size_t frames_in(Seconds time, double rate) {
  return static_cast<std::size_t>(time.count() * rate);
}

struct Watched {
  std::vector<FrameRecord> frames;
  validation::DisplayModel::Tally seen;
};

Watched watch(VirtualMachine& machine, std::size_t frames) {
  const Instant start = machine.now();
  std::vector<FrameRecord> records = machine.run(frames);
  return {std::move(records), machine.display().tally(start)};
}

class AnyDisplay : public testing::TestWithParam<DisplayKind> {};
INSTANTIATE_TEST_SUITE_P(Display, AnyDisplay,
                         testing::Values(DisplayKind::blocking, DisplayKind::queued_one, DisplayKind::queued_two,
                                         DisplayKind::queued_three, DisplayKind::callbacks, DisplayKind::variable,
                                         DisplayKind::unsynced));

TEST_P(AnyDisplay, MissesNoRefreshAndQueuesNoImageForAMinute) {
  for (const double rate : {59.94, 143.86, 239.76}) {
    SCOPED_TRACE(rate);
    VirtualMachine offscreen(desktop_with(std::nullopt, rate), {.rate = {rate}});
    offscreen.run(frames_in(1s, rate));
    VirtualMachine machine(desktop_with(GetParam(), rate), {.rate = {std::round(rate)}});
    machine.run(frames_in(1s, rate));
    const auto [frames, seen] = watch(machine, frames_in(60s, rate));

    EXPECT_EQ(seen.missed, 0.0);
    EXPECT_EQ(late_share(frames), 0.0);
    // Only the few frames of a probe wait longer, and by as much as the queue is deep.
    const bool deep = GetParam() == DisplayKind::queued_three;
    EXPECT_LE(percentile(seen.refreshes_to_screen, deep ? 0.98 : 0.997), 1.0);
    EXPECT_LE(percentile(seen.refreshes_to_screen, 1.0), deep ? 2.15 : 1.15);
    EXPECT_GE(kept(frames, 0.3ms), kept(offscreen.run(600), 0.3ms) - 0.03);
    for (const FrameRecord& record : frames) ASSERT_LT(record.draw, 1.5ms);

    const PacerStatus status = machine.pacer().status();
    EXPECT_EQ(status.sync, GetParam() == DisplayKind::unsynced ? DisplaySync::absent : DisplaySync::locked);
    if (GetParam() == DisplayKind::unsynced) continue;
    EXPECT_NEAR(status.refresh_rate.value_or(Hertz{0}).value, rate, 0.002);
    for (const FrameRecord& record : frames) {
      const validation::DisplayModel::Image& image = machine.display().images().at(record.frame);
      ASSERT_NEAR(record.to_screen.value_or(-1ms).count(), (image.shown - image.swapped).count(), 0.15 * 1000 / rate);
      ASSERT_GT(record.latency, record.to_screen);
    }
  }
}

TEST_P(AnyDisplay, AHitchCostsItsOwnRefreshesAndLeavesNothingQueued) {
  VirtualMachine machine(desktop_with(GetParam(), 59.94));
  machine.run(200);
  // Every phase of a refresh is tried, since a frame that only just misses one is the hard case.
  for (Milliseconds hitch = 10ms; hitch < 30ms; hitch += 0.37ms) {
    SCOPED_TRACE(hitch.count());
    const Instant start = machine.now();
    machine.hardware().draw = hitch;
    machine.run(1);
    machine.hardware().draw = 1ms;
    machine.run(40);
    EXPECT_LE(machine.display().tally(start).missed, 2.0);
    EXPECT_LE(percentile(watch(machine, 60).seen.refreshes_to_screen, 0.5), 1.0);
  }
}

TEST_P(AnyDisplay, FollowsTheWindowToAnotherMonitor) {
  VirtualMachine machine(desktop_with(GetParam(), 59.94));
  machine.run(200);
  for (const double rate : {143.86, 59.94, 239.76, 74.97}) {
    SCOPED_TRACE(rate);
    machine.display().change_rate({rate}, machine.now());
    machine.run(10);  // The news comes once the middle of the window has crossed over.
    PacingSettings settings = machine.pacer().settings();
    settings.vsync = settings.rate = machine.display().stated_rate();
    machine.pacer().configure(settings);
    machine.run(frames_in(1s, rate));
    const auto [frames, seen] = watch(machine, frames_in(10s, rate));
    EXPECT_EQ(seen.missed, 0.0);
    EXPECT_LE(percentile(seen.refreshes_to_screen, 0.9), 1.0);
    EXPECT_NEAR(static_cast<double>(frames.size()) / Seconds(length_of(frames)).count(), rate, 0.002 * rate + 0.1);
  }
}

TEST_P(AnyDisplay, ComesBackFromARest) {
  VirtualMachine machine(desktop_with(GetParam(), 143.86), {.rate = {144}});
  for (const Seconds rest : {0.01s, 0.25s, 30.0s, 3600.0s}) {
    machine.run(7);
    machine.pacer().rest();
    machine.freeze(rest);
    machine.run(144);
    const auto seen = watch(machine, 500).seen;
    EXPECT_EQ(seen.missed, 0.0) << rest.count();
    EXPECT_LE(percentile(seen.refreshes_to_screen, 0.9), 1.0) << rest.count();
  }
}

TEST(Display, ReportedRefreshesSpareTheProbes) {
  Hardware hardware = desktop_with(DisplayKind::queued_two, 239.76);
  hardware.reports_refreshes = true;
  VirtualMachine machine(hardware, {.rate = {240}});
  machine.run(240);
  const auto seen = watch(machine, 15'000).seen;
  EXPECT_EQ(seen.missed, 0.0);
  EXPECT_LT(percentile(seen.refreshes_to_screen, 1.0), 0.85);
}

TEST(Display, KeepsToTheMonitorThatTheDriverDoesWhateverIsStated) {
  for (const DisplayKind kind : {DisplayKind::blocking, DisplayKind::queued_two}) {
    VirtualMachine machine(desktop_with(kind, 143.86), {.rate = {144}});
    machine.run(300);
    machine.display().change_rate({59.94}, machine.now());
    machine.run(90);
    const auto [frames, seen] = watch(machine, 600);
    EXPECT_NEAR(machine.pacer().status().refresh_rate.value_or(Hertz{0}).value, 59.94, 0.01);
    EXPECT_EQ(seen.missed, 0.0);
    EXPECT_LE(percentile(seen.refreshes_to_screen, 0.9), 1.0);
    EXPECT_GE(kept(frames, 0.3ms), 0.88);
  }
}

TEST(Display, ASlowSwapIsNotADisplay) {
  for (const Milliseconds swap : {0.5ms, 4.0ms, 12.0ms}) {
    Hardware hardware = desktop_with(DisplayKind::unsynced, 60.0);
    hardware.swap = swap;
    VirtualMachine machine(hardware);
    machine.run(60);
    const std::vector<FrameRecord> frames = machine.run(600);
    EXPECT_EQ(machine.pacer().status().sync, DisplaySync::absent) << swap.count();
    EXPECT_NEAR(length_of(frames).count(), 10'000.0, 1.0) << swap.count();
    EXPECT_FALSE(frames.back().to_screen);
  }
}

TEST(Display, ASwapThatCostsTimeStillLocks) {
  Hardware hardware = desktop_with(DisplayKind::queued_two, 59.94);
  hardware.swap = 2ms;
  VirtualMachine machine(hardware);
  machine.run(60);
  const auto seen = watch(machine, 3600).seen;
  EXPECT_EQ(seen.missed, 0.0);
  EXPECT_LE(percentile(seen.refreshes_to_screen, 0.99), 1.0);
}

TEST(Display, OnlyAFixedDisplaySnapsTheRate) {
  for (const auto& [kind, rate] : {std::pair{DisplayKind::variable, 100.0},
                                   {DisplayKind::unsynced, 100.0},
                                   {DisplayKind::blocking, 143.86},
                                   {DisplayKind::queued_two, 143.86},
                                   {DisplayKind::callbacks, 143.86}}) {
    VirtualMachine machine(desktop_with(kind, 143.86), {.rate = {100}});
    machine.run(100);
    const std::vector<FrameRecord> frames = machine.run(1000);
    EXPECT_NEAR(1000.0 / Seconds(length_of(frames)).count(), rate, 0.1) << static_cast<int>(kind);
    EXPECT_NEAR(machine.pacer().status().target_rate.value, rate, 0.01);
    EXPECT_EQ(late_share(frames), 0.0);
  }
}

TEST(Display, AtHalfItsRateAFrameStillWaitsOneRefreshAtMost) {
  for (const DisplayKind kind : {DisplayKind::blocking, DisplayKind::queued_one, DisplayKind::queued_two}) {
    VirtualMachine machine(desktop_with(kind, 143.86), {.rate = {72}});
    machine.run(72);
    const auto [frames, seen] = watch(machine, 4000);
    EXPECT_EQ(seen.missed, 0.0);
    EXPECT_LE(percentile(seen.refreshes_to_screen, 0.98), 1.0);
    EXPECT_NEAR(frames.back().display_time.value_or(0ms).count(), 2000.0 / 143.86, 0.1);
  }
}

TEST(Display, StepsResumeWhenDrawingEndsAndNotByAForecastWhereThatCanBeSeen) {
  const auto run = [](bool seen) {
    Hardware hardware = desktop_with(DisplayKind::blocking, 59.94);
    hardware.shows_end_of_drawing = seen;
    VirtualMachine machine(hardware);
    machine.run(60);
    const std::vector<FrameRecord> frames =
        machine.run(900, [&](std::size_t frame) { machine.hardware().draw = frame % 3 == 0 ? 5ms : 1ms; });
    for (std::size_t index = 100; seen && index < frames.size(); ++index) {
      EXPECT_GE(frames[index].commands.front().times.queued + 1ns, frames[index - 1].begun + frames[index - 1].draw);
    }
    return kept(frames, 0.3ms);
  };
  EXPECT_GT(run(true), run(false) + 0.1);
}

TEST(Display, ASwapThatWakesLateDoesNotBendThePeriodThatIsFound) {
  const Milliseconds period = Hertz{19.6}.period();
  for (int late = 0; late < 9; ++late) {
    RefreshSearch search({});
    for (int frame = 0; frame < 9; ++frame) {
      const Instant refresh(period * (frame + 1));
      const Instant begun = refresh - 40ms + 7.5ms * (frame % 2);  // A search holds every other frame back.
      search.add({.begun = begun,
                  .called = begun + 10ms,
                  .ready = begun + 10ms,
                  .returned = refresh + (frame == late ? 2.0ms : 0.06ms)});
    }
    EXPECT_NEAR(search.find(Hertz{20}).value().period().count(), period.count(), 0.01) << late;
  }
}

// Of searches in which nothing waits, and each frame takes 10 ms and up to `noise` more.
int false_finds(Hertz timed_for, int interval, Milliseconds noise) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  int finds = 0;
  for (int trial = 0; trial < 200; ++trial) {
    RefreshSearch search({});
    bool found = false;
    while (!found && !search.exhausted()) {
      const Instant begun = search.due(timed_for.period() * interval);
      const Instant called = begun + 9ms + noise * std::uniform_real_distribution()(random);
      search.add({.begun = begun, .called = called, .ready = called, .returned = called + 1ms, .interval = interval});
      found = search.find(Hertz{20}).has_value();
    }
    finds += found ? 1 : 0;
  }
  return finds;
}

TEST(Display, FramesOfUnevenLengthAreNotADisplayAndOneFalseFindLeadsToNoOther) {
  EXPECT_EQ(false_finds(Hertz{20}, 1, 6ms), 0);
  EXPECT_EQ(false_finds(Hertz{49.5}, 3, 0.5ms), 0);
}

TEST(Display, AMissedRefreshIsLateAndBlamedOnItsCause) {
  VirtualMachine machine(desktop_with(DisplayKind::queued_two, 59.94));
  machine.run(200);
  const std::vector<FrameRecord> frames =
      machine.run(20, [&](std::size_t frame) { machine.hardware().draw = frame == 5 ? 18ms : 1ms; });
  const auto late = std::find_if(frames.begin(), frames.end(), [](const FrameRecord& r) { return r.late(); });
  ASSERT_EQ(total(frames, [](const FrameRecord& r) { return r.late(); }), 1.0);
  EXPECT_NEAR(late->display_time.value_or(0ms).count(), 2000.0 / 59.94, 0.01);
  EXPECT_EQ(late->cause, Cause::drawing);
}

}  // namespace
}  // namespace substep::test
