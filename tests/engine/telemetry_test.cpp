#include "base/statistics.hpp"
#include "recorder/command_clock.hpp"
#include "telemetry/batch_timer.hpp"
#include "telemetry/frame_tally.hpp"

#include <gtest/gtest.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

TEST(Statistics, PercentilesInterpolateAsR7Does) {
  const std::vector<double> values{40, 15, 50, 20, 35};
  EXPECT_DOUBLE_EQ(percentile(values, 0.0), 15.0);
  EXPECT_DOUBLE_EQ(percentile(values, 0.4), 29.0);
  EXPECT_DOUBLE_EQ(percentile(values, 0.99), 49.6);
  EXPECT_DOUBLE_EQ(percentile(values, 1.0), 50.0);
}

TEST(Statistics, RecentTimesForgetTheOldest) {
  RecentTimes times(3);
  for (const Milliseconds time : {9.0ms, 1.0ms, 3.0ms, 2.0ms}) times.add(time);
  EXPECT_EQ(times.percentile(1.0), 3ms);
  EXPECT_EQ(times.percentile(0.5), 2ms);
}

TEST(FrameTally, LeavesOutTheFirstSecondOfALongerRun) {
  FrameTally tally;
  FrameRecord record{.period = 10ms, .fresh = true};
  const auto add = [&](int frames, Milliseconds time) {
    for (record.frame_time = time; frames > 0; --frames) {
      record.time += time;
      tally.add(record);
    }
  };
  add(2, 500ms);
  EXPECT_EQ(tally.summary().late_frames, 2U);
  add(98, 10ms);
  add(1, 12ms);  // Not over 1.2 periods.
  add(1, 30ms);
  const PacingSummary summary = tally.summary();
  EXPECT_EQ(summary.frames, 102U);
  EXPECT_EQ(summary.judged_frames, 100U);
  EXPECT_EQ(summary.late_frames, 1U);
  EXPECT_EQ(summary.frame_time->max, 30ms);
  EXPECT_NEAR(summary.rate->value, 100 / 1.022, 1e-9);
  EXPECT_NEAR(summary.low_1_percent->value, 1000 / 12.18, 1e-9);
}

// A batch that is enqueued at `at`, waits 1 ms and runs for 3, on a device clock that is 200 parts in a million fast.
BatchTimes time_batch(BatchTimer& timer, Instant at, Milliseconds bracket, bool honest = true) {
  const auto stamp = [&](Milliseconds later) -> std::uint64_t {
    return honest ? static_cast<std::uint64_t>((at + later).time_since_epoch().count() * 1.0002e6) + (1ULL << 60U) : 0;
  };
  const CommandTimes first{stamp(0ms), stamp(0ms), stamp(1ms), stamp(1ms)};
  const CommandTimes last{stamp(0ms), stamp(0ms), stamp(4ms), stamp(4ms)};
  return timer.resolve({.first = first, .stepped = last, .last = last},
                       {.before = at, .after = at + bracket, .pending = at + 3.9ms, .seen = at + 4.1ms});
}

TEST(BatchTimer, AlignsADriftingClockByTheTightestBracket) {
  BatchTimer timer;
  for (int batch = 0; batch < 10'000; ++batch) {
    const Instant at(10ms * batch);
    const BatchTimes times = time_batch(timer, at, batch % 5 == 0 ? 0.01ms : 2ms);
    ASSERT_NEAR((times.started - at).count(), 1.0, 0.03) << batch;
    ASSERT_NEAR(times.simulation().count(), 3.0, 0.001);
  }
}

TEST(BatchTimer, OneBadBatchIsForgivenAndManyAreNot) {
  BatchTimer timer;
  Instant at;
  const auto next = [&](bool honest) { return time_batch(timer, at += 10ms, 0.01ms, honest).host_timed; };
  EXPECT_TRUE(next(false));
  EXPECT_FALSE(next(true));
  for (int batch = 0; batch < 5; ++batch) next(false);
  EXPECT_TRUE(next(true));
  EXPECT_TRUE(timer.host_timed());
  for (int batch = 0; batch < 200; ++batch) next(true);
  EXPECT_FALSE(timer.host_timed());
}

TEST(CommandClock, ACommandWithOnlyAStartAndAnEndIsStillPlaced) {
  CommandClock clock;
  const Instant origin;
  ASSERT_TRUE(
      clock.resolve({1'000'000, 1'000'000, 1'000'000, 2'000'000}, {origin, origin + 10us, origin + 2ms}, origin));
  const auto times =
      clock.resolve({0, 0, 6'000'000, 8'000'000}, {origin + 3ms, origin + 3010us, origin + 20ms}, origin);
  ASSERT_TRUE(times);
  EXPECT_NEAR(Milliseconds(times->started).count(), 5.0, 0.05);
  EXPECT_NEAR(Milliseconds(times->ended).count(), 7.0, 0.05);

  // The same times again, left over, are refused and do not spoil the next command's.
  EXPECT_FALSE(clock.resolve({0, 0, 6'000'000, 8'000'000}, {origin + 30ms, origin + 31ms, origin + 40ms}, origin));
  EXPECT_TRUE(clock.resolve({51'000'000, 51'000'000, 52'000'000, 53'000'000},
                            {origin + 50ms, origin + 50010us, origin + 60ms}, origin));
}

}  // namespace
}  // namespace substep::test
