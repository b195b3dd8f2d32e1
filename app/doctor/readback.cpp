// One small read on an idle queue and on a busy one, blocking and through a Readback.

#include "base/statistics.hpp"
#include "compute/events.hpp"
#include "doctor/experiment.hpp"
#include "telemetry/verdict.hpp"

#include <substep/readback.hpp>

#include <fmt/format.h>

#include <cmath>

namespace substep::app {
namespace {

struct ReadTrial {
  double host_ms = 0.0;
  double wait_ms = std::nan("");
  double transfer_ms = std::nan("");
};

/// The trial with the median host time. `read` returns the read's event.
template <typename Prepare, typename Read>
ReadTrial median_read(const ExperimentContext& context, std::size_t count, Prepare prepare, Read read) {
  std::vector<ReadTrial> trials(count);
  for (ReadTrial& trial : trials) {
    prepare();
    cl::Event event;
    trial.host_ms = time_of([&] { event = read(); }).count();
    context.queue().finish();
    if (const std::optional<ReadTimes> times = read_times(event)) {
      trial.wait_ms = times->wait.count();
      trial.transfer_ms = times->transfer.count();
    }
  }
  std::sort(trials.begin(), trials.end(), [](const ReadTrial& a, const ReadTrial& b) { return a.host_ms < b.host_ms; });
  return trials[count / 2];
}

}  // namespace

Finding examine_readback(const ExperimentContext& context) {
  const SyntheticLoad load = context.load(Milliseconds{2.5});
  std::vector<std::byte> bytes(context.bytes().value_or(sizeof(cl_int)));
  const cl::Buffer source = context.buffer(bytes.size());
  Readback readback(context.queue()(), source(), bytes.size());

  const auto fill_queue = [&] {
    for (int step = 0; step < std::max(context.duration() / 10 / load.length(), 2.0); ++step) load.run();
    context.queue().flush();
    static_cast<void>(readback.latest());
  };
  const auto read_blocking = [&] {
    cl::Event event;
    context.queue().enqueueReadBuffer(source, CL_TRUE, 0, bytes.size(), bytes.data(), nullptr, &event);
    return event;
  };
  const ReadTrial idle = median_read(
      context, bytes.size() > 1U << 20U ? 5 : 51, [] {}, read_blocking);
  const ReadTrial busy = median_read(context, 3, fill_queue, read_blocking);
  const ReadTrial ours = median_read(context, 3, fill_queue, [&] {
    cl::Event event(readback.request(0));
    context.queue().flush();
    return event;
  });

  const auto row = [&](const char* way, const ReadTrial& trial) -> Row {
    return {{"way", way},
            {"bytes", static_cast<double>(bytes.size())},
            {"host_ms", trial.host_ms},
            {"wait_ms", trial.wait_ms},
            {"transfer_ms", trial.transfer_ms}};
  };
  const bool seen = busy.host_ms > 2 * idle.host_ms + 1.0;
  return {.status = Finding::reproduced_if(seen),
          .tables = {{"reads",
                      {row("blocking, idle queue", idle), row("blocking, busy queue", busy),
                       row("Substep's Readback, busy queue", ours)}}},
          .verdict = fmt::format("the same read holds the host for {} on an idle queue and for {} on a busy one.",
                                 plain_ms(Milliseconds{idle.host_ms}), plain_ms(Milliseconds{busy.host_ms})),
          .advice = seen ? "It is charged for the work queued before it. Read into pinned memory without blocking, and "
                           "use the newest copy that has finished."
                         : ""};
}

}  // namespace substep::app
