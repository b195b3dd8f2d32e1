#include "simulation/step_timing.hpp"

#include "base/statistics.hpp"
#include "core/kernel_device.hpp"

#include <algorithm>

namespace substep::sim {
namespace {

// Long beside the cost of waiting for it, and short enough that some batches escape other programs' time slices.
constexpr Milliseconds timed_batch{2.0};
// Gives an idle GPU time to raise its clocks.
constexpr Milliseconds timed_span{80.0};
// An idle device's median batch is within a few tenths of its fastest. One that is shared takes about twice as long.
constexpr double disturbed_ratio = 1.6;

}  // namespace

// On the host's clock, since the launches are part of the cost, and some drivers' timestamps are wrong.
StepTiming time_first_steps(Workload& workload, cl_command_queue queue) {
  std::uint64_t next_step = 0;
  const auto time_each_of = [&](std::uint64_t steps) {
    const Instant begun = host_now();
    workload.enqueue_steps(queue, {.first = next_step, .count = steps});
    finish(queue);
    next_step += steps;
    return Seconds(host_now() - begun) / static_cast<double>(steps);
  };
  time_each_of(1);  // Some drivers compile a kernel at its first launch.

  std::vector<double> seconds;
  std::uint64_t steps = 1;
  for (const Instant end = host_now() + timed_span; seconds.size() < 2 || host_now() < end;) {
    const Seconds step = time_each_of(steps);
    seconds.push_back(step.count());
    if (step * static_cast<double>(steps) < timed_batch) steps *= 2;
  }
  const double fastest = percentile(seconds, 0.0);
  return {.fastest = Seconds(fastest), .disturbed = percentile(seconds, 0.5) > disturbed_ratio * fastest};
}

}  // namespace substep::sim
