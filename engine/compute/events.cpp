#include "compute/events.hpp"

#include "system_driver.hpp"

#include <algorithm>

namespace substep {

bool has_finished(const cl::Event& event) {
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status > CL_COMPLETE) return false;
  check(status, "a command on the device");
  event.wait();  // Returns at once. Seeing the status is not a synchronisation point; this is.
  return true;
}

CommandTimes command_times(const cl::Event& event) {
  const auto timestamp = [&](cl_profiling_info which) -> std::uint64_t {
    cl_ulong value = 0;
    const bool given = clGetEventProfilingInfo(event(), which, sizeof value, &value, nullptr) == CL_SUCCESS;
    return given ? timestamp_nanoseconds(value) : 0;
  };
  return {.queued = timestamp(CL_PROFILING_COMMAND_QUEUED),
          .submitted = timestamp(CL_PROFILING_COMMAND_SUBMIT),
          .started = timestamp(CL_PROFILING_COMMAND_START),
          .ended = timestamp(CL_PROFILING_COMMAND_END)};
}

std::optional<ReadTimes> read_times(const cl::Event& event) {
  const CommandTimes times = command_times(event);
  if (times.queued == 0 || times.started == 0 || times.ended < times.started) return std::nullopt;
  using Nanoseconds = std::chrono::duration<std::uint64_t, std::nano>;
  return ReadTimes{.wait = Nanoseconds(times.started - std::min(times.queued, times.started)),
                   .transfer = Nanoseconds(times.ended - times.started)};
}

}  // namespace substep
