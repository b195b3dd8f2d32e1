#include "recorder/command_clock.hpp"

#include <algorithm>

namespace substep {

std::optional<CommandRecord::Times> CommandClock::resolve(CommandTimes device, const CommandSighting& host,
                                                          Instant origin) {
  constexpr Milliseconds tolerance{0.5};
  constexpr Milliseconds oldest_added{60'000.0};
  if (device.started == 0 || device.ended < device.started) return std::nullopt;
  // For some commands a driver gives only a start and an end, and those may be left over from another event. They are
  // checked against the offset, and never move it.
  const bool partial = device.queued == 0 || device.submitted == 0;
  if (device.queued == 0) device.queued = device.started;
  const Instant queued_by = partial ? host.seen : host.added;

  const Anchor own{.device = device.queued,
                   .earliest = host.called.value_or(std::min(origin, host.added - oldest_added)),
                   .latest = std::min(queued_by, host.seen - between(device.queued, device.ended))};
  Anchor both = own;
  if (anchor_) {
    const Milliseconds elapsed = between(anchor_->device, device.queued);
    both.earliest = std::max(own.earliest, anchor_->earliest + elapsed - clock_drift * std::chrono::abs(elapsed));
    both.latest = std::min(own.latest, anchor_->latest + elapsed + clock_drift * std::chrono::abs(elapsed));
  }
  const bool agrees = both.earliest <= both.latest + tolerance;
  if (!partial) anchor_ = agrees ? both : own;
  if (!agrees || between(device.queued, device.started) < -tolerance) return std::nullopt;

  const auto at = [&](std::uint64_t time) -> Seconds { return both.latest - origin + between(device.queued, time); };
  const std::uint64_t queued = std::min(device.queued, device.started);
  return CommandRecord::Times{at(queued), at(std::clamp(device.submitted, queued, device.started)), at(device.started),
                              at(device.ended)};
}

}  // namespace substep
