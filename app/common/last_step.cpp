#include "common/last_step.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace substep::app {
namespace {

constexpr std::uint64_t unreachable_step = std::uint64_t{1} << 53U;  // Past it, a double cannot tell steps apart.

// A search, and no division, so that the answer does not depend on the step from which it is asked.
std::uint64_t step_nearest(const sim::Simulation& simulation, double time) {
  const double earliest = time - simulation.workload().time_step() / 2;
  std::uint64_t low = 0;
  for (std::uint64_t high = unreachable_step; low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (simulation.time_at(middle) < earliest) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace

std::optional<std::uint64_t> last_step_of(const sim::Simulation& simulation, const StopOptions& stop) {
  std::optional<std::uint64_t> last;
  if (stop.steps) last = *stop.steps - std::min(*stop.steps, simulation.steps_run(0));
  if (stop.until) last = std::min(step_nearest(simulation, *stop.until), last.value_or(unreachable_step));
  return last;
}

void check_stop(const sim::Simulation& simulation, const StopOptions& stop) {
  if (!stop.until) return;
  const double time_step = simulation.workload().time_step();
  if (*stop.until < simulation.time_at(0) - time_step / 2) {
    throw InputError(
        fmt::format("--until {} has passed: the checkpoint is at time {:.9g}, and time counts on from there",
                    *stop.until, simulation.time_at(0)));
  }
  if (last_step_of(simulation, stop) == unreachable_step) {
    throw InputError(fmt::format("--until {} is more steps of {} away than can be counted", *stop.until, time_step));
  }
}

}  // namespace substep::app
