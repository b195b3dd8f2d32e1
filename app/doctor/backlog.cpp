// A loop that enqueues for one frame's time and then reads, beside the Pacer on the same kernel.

#include "doctor/experiment.hpp"
#include "telemetry/verdict.hpp"

#include <substep/pacer.hpp>
#include <substep/readback.hpp>

#include <fmt/format.h>

namespace substep::app {

Finding examine_backlog(const ExperimentContext& context) {
  const Milliseconds period = Hertz{}.period();
  SyntheticLoad load = context.load(Milliseconds{2.5});
  std::vector<std::byte> bytes(context.bytes().value_or(4));
  const cl::Buffer source = context.buffer(bytes.size());

  const int most_steps = std::max(static_cast<int>(context.duration() / load.length()), 1);
  int steps = 0;
  const Instant begun = host_now();
  for (; host_now() - begun < period && steps < most_steps; ++steps) load.run();
  const Milliseconds enqueueing = host_now() - begun;
  const Milliseconds read =
      time_of([&] { context.queue().enqueueReadBuffer(source, CL_TRUE, 0, bytes.size(), bytes.data()); });

  Readback readback(context.queue()(), source(), bytes.size());
  load.read_with_each_snapshot(readback);
  Pacer pacer(context.queue()(), load, nullptr, {});
  Milliseconds longest_read{};
  for (int frame = 0; frame < std::max(context.duration() / 2 / period, 5.0); ++frame) {
    pacer.begin_frame();
    longest_read = std::max(longest_read, time_of([&] { return readback.latest(); }));
    pacer.end_frame();
  }
  pacer.rest();
  const PacingSummary paced = pacer.summary();

  const bool seen = read > 2 * period;
  return {
      .status = Finding::reproduced_if(seen),
      .tables = {{"loops",
                  {{{"way", "enqueue for 1/60 s, then read"},
                    {"step_ms", load.length().count()},
                    {"steps_per_frame", static_cast<double>(steps)},
                    {"read_ms", read.count()},
                    {"frame_ms", (enqueueing + read).count()}},
                   {{"way", "Substep's Pacer"},
                    {"step_ms", load.length().count()},
                    {"steps_per_frame", static_cast<double>(pacer.status().step) / static_cast<double>(paced.frames)},
                    {"read_ms", longest_read.count()},
                    {"frame_ms", paced.frame_time->p50.count()}}}}},
      .verdict = fmt::format("{} of enqueueing queued {} steps{}, and the read then took {}.", plain_ms(enqueueing),
                             steps, steps == most_steps ? " (all that --seconds allows)" : "", plain_ms(read)),
      .advice = seen ? "The loop timed enqueueing, not execution. Count finished device time, and keep about two "
                       "batches in the queue."
                     : ""};
}

}  // namespace substep::app
