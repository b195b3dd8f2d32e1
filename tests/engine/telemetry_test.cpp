#include "base/statistics.hpp"
#include "telemetry/batch_timer.hpp"
#include "telemetry/causes.hpp"
#include "telemetry/command_timer.hpp"
#include "telemetry/frame_tally.hpp"

#include <gmock/gmock.h>

#include <random>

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

/// The alignment that pacing was tuned with on NVIDIA's driver: the middle of the one tightest bracket, which loosens
/// by a thousandth of its age.
class TightestBracket {
 public:
  Instant place(std::uint64_t queued, Instant before, Instant after) {
    const Milliseconds fresh = (after - before) / 2;
    const Milliseconds aged = error_ + 1e-3 * (before + fresh - host_);
    const bool agrees = std::chrono::abs(host_ + between(device_, queued) - before - fresh) <= aged + fresh;
    if (!agrees || aged >= fresh) std::tie(device_, host_, error_) = std::tuple(queued, before + fresh, fresh);
    uncertainty = std::min(aged, fresh);
    return host_ + between(device_, queued);
  }

  Milliseconds uncertainty{};

 private:
  std::uint64_t device_ = 0;
  Instant host_;
  Milliseconds error_ = forever;
};

// Enqueues take from 3 to 12 us, and one in 20 up to 5 ms. The driver stamps each at any moment within it.
TEST(BatchTimer, OnASoundClockKeepsTheTimesThatPacingWasTunedWith) {
  for (const double rate : {0.9999, 1.0, 1.0001}) {
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
    const auto uniform = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    const auto stamp = [&](Instant at) {
      return static_cast<std::uint64_t>(at.time_since_epoch().count() * rate * 1e6);
    };
    BatchTimer timer;
    TightestBracket tuned;
    Milliseconds error{};
    Milliseconds tuned_error{};
    Instant before(1000ms);
    for (int batch = 0; batch < 20'000; ++batch) {
      const Instant after = before + 1ms * (batch % 20 == 19 ? uniform(0.1, 5.0) : uniform(0.003, 0.012));
      const Instant queued = before + uniform(0.0, 1.0) * (after - before);
      const Instant ended = after + 1ms * uniform(0.1, 4.0);
      const CommandTimes first{stamp(queued), stamp(queued), stamp(after), stamp(after)};
      const CommandTimes last{stamp(queued), stamp(queued), stamp(ended), stamp(ended)};
      const BatchTimes times =
          timer.resolve({.first = first, .stepped = last, .last = last},
                        {.before = before, .after = after, .pending = after, .seen = ended + 80us});
      const Instant reference = tuned.place(first.queued, before, after);

      ASSERT_FALSE(times.host_timed) << batch;
      ASSERT_NEAR(times.simulation().count(), between(first.started, last.ended).count(), 1e-9);
      ASSERT_LE(std::chrono::abs(times.queued - reference), std::min<Milliseconds>(tuned.uncertainty + 10ns, 10us))
          << batch;
      error += std::chrono::abs(times.queued - queued);
      tuned_error += std::chrono::abs(reference - queued);
      before = ended + 100us;
    }
    EXPECT_LE(error, tuned_error);
  }
}

TEST(BatchTimer, FollowsADeviceClockThatIsSetABitLater) {
  BatchTimer timer;
  const auto queued_at = [&](Instant at, std::uint64_t reading) {
    const CommandTimes mark{reading, reading, reading, reading};
    return timer.resolve({mark, mark, mark}, {.before = at, .after = at + 10us, .pending = at, .seen = at + 1ms})
        .queued;
  };
  queued_at(Instant(10ms), 10'000'000);
  EXPECT_NEAR(queued_at(Instant(20ms), 20'300'000).time_since_epoch().count(), 20.005, 1e-9);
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

TEST(CommandTimer, ACommandWithOnlyAStartAndAnEndIsStillPlaced) {
  CommandTimer timer;
  const Instant origin;
  ASSERT_TRUE(
      timer.resolve({1'000'000, 1'000'000, 1'000'000, 2'000'000}, {origin, origin + 10us, origin + 2ms}, origin));
  const auto times =
      timer.resolve({0, 0, 6'000'000, 8'000'000}, {origin + 3ms, origin + 3010us, origin + 20ms}, origin);
  ASSERT_TRUE(times);
  EXPECT_NEAR(Milliseconds(times->started).count(), 5.0, 0.05);
  EXPECT_NEAR(Milliseconds(times->ended).count(), 7.0, 0.05);

  // The same times again, left over, are refused and do not spoil the next command's.
  EXPECT_FALSE(timer.resolve({0, 0, 6'000'000, 8'000'000}, {origin + 30ms, origin + 31ms, origin + 40ms}, origin));
  EXPECT_TRUE(timer.resolve({51'000'000, 51'000'000, 52'000'000, 53'000'000},
                            {origin + 50ms, origin + 50010us, origin + 60ms}, origin));
}

/// What went wrong in a frame of 10 ms, whose one command usually runs for 2 ms and starts at once.
struct Mishap {
  Milliseconds lag{};
  Milliseconds overrun{};
};

FrameRecord recorded_frame(int number, Mishap mishap, int commands = 1) {
  FrameRecord record{.frame_time = 10ms + commands * (mishap.lag + mishap.overrun), .period = 10ms, .in_flight = 1};
  for (Seconds at = 1s * number; commands > 0; --commands) {
    const Seconds ended = at + mishap.lag + 2ms + mishap.overrun;
    record.commands.push_back({.name = "blur", .times = {at, at, at + mishap.lag, ended}});
    at = ended;
  }
  return record;
}

FrameRecord explained_by_recorder(Mishap before, Mishap mishap, int commands = 1) {
  std::deque<FrameRecord> earlier;
  for (int number = 0; number < 9; ++number) earlier.push_back(recorded_frame(number, number == 8 ? before : Mishap{}));
  FrameRecord record = recorded_frame(9, mishap, commands);
  explain_recorded_frame(earlier, record);
  return record;
}

FrameRecord explained_by_pacer(Mishap before, Mishap mishap) {
  std::vector<BatchSpan> batches;
  for (const Mishap& each : {before, mishap}) {
    const Instant ended(2ms + each.overrun);
    batches.push_back(
        {.depth = 1, .times = {.stepped = ended, .ended = ended}, .idle_wait = each.lag, .usual_simulation = 2ms});
  }
  FrameRecord record = recorded_frame(9, mishap);
  record.draw_wait = mishap.lag + mishap.overrun;
  const FrameSpan frame;
  explain_paced_frame({frame, frame, batches, std::span(batches).last(1)}, record);
  return record;
}

TEST(OneTelemetry, ThePacerAndTheRecorderGiveAFaultTheSameCause) {
  const Mishap lag{.lag = 20ms};
  const Mishap overrun{.overrun = 20ms};
  for (const auto& [before, mishap, cause] : {std::tuple{lag, lag, Cause::start_lag},
                                              {{}, lag, Cause::driver_outlier},
                                              {overrun, overrun, Cause::step_cost},
                                              {{}, overrun, Cause::driver_outlier}}) {
    EXPECT_EQ(name(explained_by_pacer(before, mishap).cause), name(cause));
    EXPECT_EQ(name(explained_by_recorder(before, mishap).cause), name(cause));
  }
}

TEST(OneTelemetry, TheDelaysOfCommandsOfOneNameAddUp) {
  const Mishap overrun{.overrun = 3ms};
  const FrameRecord record = explained_by_recorder(overrun, overrun, 4);
  EXPECT_EQ(name(record.cause), "step-cost");
  EXPECT_THAT(record.why, testing::HasSubstr("'blur' ran for 20.0 ms and usually takes 8.0 ms"));
}

}  // namespace
}  // namespace substep::test
