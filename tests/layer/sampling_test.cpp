// The layer's choice of commands to time, and its holding of enqueues, in virtual time.

#include "layer/inside/pending_work.hpp"
#include "layer/inside/sampler.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace substep::test {
namespace {

using namespace std::chrono_literals;
using layer::PendingWork;
using layer::Sampler;

TEST(Sampling, AStreamOfSmallKernelsGetsAboutOneEventInFourMilliseconds) {
  for (const std::size_t kernels : {1U, 30U}) {
    Sampler sampler;
    std::vector<Sampler::Series> series(kernels);
    std::vector<int> events(kernels);
    Instant now{1s};
    for (std::size_t launch = 0; launch < 2'000'000; ++launch, now += 5us)
      events[launch % kernels] += sampler.should_time(series[launch % kernels], 5us, now) ? 1 : 0;
    for (const int count : events) EXPECT_NEAR(count * static_cast<int>(kernels), 2500, 400);
  }
}

TEST(Sampling, AFrameOfAFewCommandsAndEveryLongKernelAreTimedWhole) {
  Sampler sampler;
  std::vector<Sampler::Series> series(12);
  Sampler::Series heavy;
  Instant now{1s};
  for (int frame = 0; frame < 600; ++frame, now += 16667us) {
    for (Sampler::Series& each : series) ASSERT_TRUE(sampler.should_time(each, 10us, now)) << frame;
    for (int launch = 0; launch < 50; ++launch) ASSERT_TRUE(sampler.should_time(heavy, 1ms, now));
  }
}

/// A loop that enqueues for 1/60 s and then waits, held as the layer holds it.
struct ClockedLoop {
  ClockedLoop(Milliseconds run, double timestamp_factor) {
    constexpr Milliseconds limit{8.0};
    const auto look = [&] {
      for (; !marks.empty() && marks.front() <= now; marks.pop_front()) {
        pending.finish_oldest();
        cost = timestamp_factor > 0.0 ? timestamp_factor * run : PendingWork::guessed_cost;
      }
      pending.end_look(now);
    };
    for (int frame = 0; frame < 120; ++frame) {
      const Instant begun = now;
      Milliseconds work{};
      while (now - begun < 16667us) {
        if (pending.must_hold(cost, limit)) look();
        while (pending.must_hold(cost, limit)) {
          now += pending.marks() > 1 ? 550us : 80us;
          look();
        }
        const bool sampled = sampler.should_time(series, timestamp_factor * run, now);
        const bool marked = sampled || pending.needs_mark(cost, limit);
        now += 3us;
        busy_until = std::max(busy_until, now) + run;
        work += run;
        pending.add(cost, now);
        if (!marked) continue;
        pending.mark(now);
        marks.push_back(busy_until);
        look();
      }
      now = std::max(now, busy_until);
      pending.drain();
      look();
      if (frame < 60) continue;
      longest_frame = std::max(longest_frame, now - begun);
      least_busy = std::min(least_busy, work / (now - begun));
    }
  }

  Sampler sampler;
  Sampler::Series series;
  PendingWork pending;
  std::deque<Instant> marks;
  std::optional<Milliseconds> cost;
  Instant now;
  Instant busy_until;
  Milliseconds longest_frame{};
  double least_busy = 1.0;
};

TEST(Holding, BoundsTheFrameAndKeepsTheDeviceBusyWhateverTheTimestamps) {
  for (const Milliseconds run : {0.007ms, 0.1ms, 1.0ms, 3.0ms, 10.0ms}) {
    for (const double timestamp_factor : {1.0, 0.7, 42.0, 1.0 / 42.0, 0.0}) {
      const ClockedLoop loop(run, timestamp_factor);
      EXPECT_LT(loop.longest_frame, 27ms + 1.5 * run) << run.count() << " ms, timestamps " << timestamp_factor;
      EXPECT_GT(loop.least_busy, 0.97) << run.count() << " ms, timestamps " << timestamp_factor;
    }
  }
}

}  // namespace
}  // namespace substep::test
