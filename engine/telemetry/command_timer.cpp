#include "telemetry/command_timer.hpp"

#include <algorithm>

namespace substep {
namespace {

// Where the call was not timed, nothing says how long before add() it was made. This is longer than any program waits,
// so that only a timestamp from another clock is refused.
constexpr Seconds longest_before_add{60.0};

}  // namespace

std::optional<CommandRecord::Times> CommandTimer::resolve(CommandTimes device, const CommandObservation& host,
                                                          Instant origin) {
  if (device.started == 0 || device.ended < device.started) return std::nullopt;
  // For some commands a driver gives only a start and an end, and those may be left over from another event. They are
  // checked against the alignment, and never move it.
  const bool partial = device.queued == 0 || device.submitted == 0;
  if (device.queued == 0) device.queued = device.started;

  const ClockBracket own{
      .device = device.queued,
      .earliest = host.called.value_or(std::min<Instant>(origin, host.added - longest_before_add)),
      .latest = std::min(partial ? host.seen : host.added, host.seen - between(device.queued, device.ended))};
  const std::optional<ClockBracket> queued = partial ? alignment_.narrow(own) : alignment_.add(own);
  if (!queued || between(device.queued, device.started) < -timestamp_slack) return std::nullopt;
  // The late end, since the early one may be no real bound.
  return shifted(times_from(device.queued, device), queued->latest - origin);
}

void CommandTimer::set_times(CommandRecord& command, CommandTimes device, const CommandObservation& host,
                             Instant origin) {
  const auto times = command.failed ? std::nullopt : resolve(device, host, origin);
  const Seconds added = host.added - origin;
  command.times = times.value_or(CommandRecord::Times{added, added, added, host.seen - origin});
  command.host_timed = !times;
}

}  // namespace substep
