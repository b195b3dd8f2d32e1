#include "recorder/command_clock.hpp"

#include <algorithm>

namespace substep {

std::optional<CommandRecord::Times> CommandClock::resolve(CommandTimes device, const CommandSighting& host,
                                                          Instant origin) {
  constexpr double drift = 1e-3;  // The most that two honest clocks differ in rate.
  constexpr Milliseconds tolerance{0.5};
  constexpr Milliseconds oldest_added{60'000.0};
  if (device.started == 0 || device.ended < device.started) return std::nullopt;
  // For some commands a driver gives only a start and an end, and those may be left over from another event. They are
  // checked against the offset, and never move it.
  const bool partial = device.queued == 0 || device.submitted == 0;
  if (device.queued == 0) device.queued = device.started;
  const Instant queued_by = partial ? host.seen : host.added;

  const auto since = [](std::uint64_t from, std::uint64_t to) -> Milliseconds {
    return std::chrono::nanoseconds(static_cast<std::int64_t>(to - from));
  };
  const Anchor own{.device = device.queued,
                   .earliest = host.called.value_or(std::min(origin, host.added - oldest_added)),
                   .latest = std::min(queued_by, host.seen - since(device.queued, device.ended))};
  Anchor both = own;
  if (anchor_) {
    const Milliseconds elapsed = since(anchor_->device, device.queued);
    both.earliest = std::max(own.earliest, anchor_->earliest + elapsed - drift * std::chrono::abs(elapsed));
    both.latest = std::min(own.latest, anchor_->latest + elapsed + drift * std::chrono::abs(elapsed));
  }
  const bool agrees = both.earliest <= both.latest + tolerance;
  if (!partial) anchor_ = agrees ? both : own;
  if (!agrees || since(device.queued, device.started) < -tolerance) return std::nullopt;

  const auto at = [&](std::uint64_t time) -> Seconds { return both.latest - origin + since(device.queued, time); };
  const std::uint64_t queued = std::min(device.queued, device.started);
  return CommandRecord::Times{at(queued), at(std::clamp(device.submitted, queued, device.started)), at(device.started),
                              at(device.ended)};
}

}  // namespace substep
