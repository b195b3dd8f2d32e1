// A batch of small kernels, then as much work on the host, then a wait. The more that the device has done meanwhile,
// the shorter the wait.

#include "base/clock.hpp"
#include "base/statistics.hpp"
#include "doctor/experiment.hpp"
#include "telemetry/verdict.hpp"

#include <fmt/format.h>

namespace substep::app {
namespace {

constexpr int batch_launches = 100;  // Of 0.1 ms each: 10 ms, which is like a frame's steps.

enum class Flushing { never, once, each };

struct FlushTrial {
  Milliseconds enqueue{};
  Milliseconds longest_flush{};
  Milliseconds wait{};

  [[nodiscard]] Milliseconds lost() const { return enqueue + wait; }
};

FlushTrial try_flushing(const ExperimentContext& context, const SyntheticLoad& load, Flushing flushing) {
  FlushTrial trial;
  trial.enqueue = time_of([&] {
    for (int count = 1; count <= batch_launches; ++count) {
      load.run();
      if (flushing == Flushing::never || (flushing == Flushing::once && count < batch_launches)) continue;
      trial.longest_flush = std::max(trial.longest_flush, time_of([&] { context.queue().flush(); }));
    }
  });
  sleep_for(batch_launches * load.length());
  trial.wait = time_of([&] { context.queue().finish(); });
  return trial;
}

FlushTrial median_flushing(const ExperimentContext& context, const SyntheticLoad& load, Flushing flushing) {
  std::vector<FlushTrial> trials;
  for (const Instant begun = host_now(); trials.size() < 3 || host_now() - begun < context.duration() / 4;) {
    trials.push_back(try_flushing(context, load, flushing));
  }
  std::sort(trials.begin(), trials.end(), [](const FlushTrial& a, const FlushTrial& b) { return a.lost() < b.lost(); });
  return trials[trials.size() / 2];
}

}  // namespace

Finding examine_flush(const ExperimentContext& context) {
  const SyntheticLoad load = context.load(Milliseconds{0.1});
  const Milliseconds work = batch_launches * load.length();
  const FlushTrial unflushed = median_flushing(context, load, Flushing::never);
  const FlushTrial once = median_flushing(context, load, Flushing::once);
  const FlushTrial each = median_flushing(context, load, Flushing::each);

  const auto overlap = [&](const FlushTrial& trial) { return 100.0 * std::max(1.0 - trial.wait / work, 0.0); };
  const auto row = [&](const char* way, const FlushTrial& trial) -> Row {
    return {{"flush", way},
            {"device_ms", work.count()},
            {"enqueue_ms", trial.enqueue.count()},
            {"longest_flush_ms", trial.longest_flush.count()},
            {"wait_ms", trial.wait.count()},
            {"overlap_percent", overlap(trial)}};
  };
  // Each difference must be a clear share of the batch's work, so that noise cannot make it.
  const bool needed = unflushed.wait > once.wait + work / 4;
  const bool costly = each.lost() > once.lost() + work / 10 || each.enqueue > 1.25 * once.enqueue + work / 50;
  const bool blocks = once.longest_flush > work / 2;
  return {.status = Finding::reproduced_if(needed || costly || blocks),
          .tables = {{"batches",
                      {row("never", unflushed), row("once, as Substep does", once), row("after each command", each)}}},
          .verdict = fmt::format(
              "the host overlaps {:.0f}% of {} kernels with no flush and {:.0f}% with one. With a flush after each it "
              "spends {} in calls, against {}. A flush {}.",
              overlap(unflushed), batch_launches, overlap(once), plain_ms(each.lost()), plain_ms(once.lost()),
              blocks ? "blocks" : "does not block"),
          .advice = blocks             ? "Flush once a batch, from a thread that does not draw."
                    : needed || costly ? "Flush once a batch."
                                       : "Flush once a batch all the same: other drivers start nothing without it."};
}

}  // namespace substep::app
