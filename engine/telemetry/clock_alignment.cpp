#include "telemetry/clock_alignment.hpp"

#include <algorithm>

namespace substep {
namespace {

// The most that two sound clocks differ in rate. Crystals stay within a tenth of this, and NTP slews the host's clock
// by up to half of it. A larger value would forget a tight bracket sooner.
constexpr double sound_drift = 1e-3;

}  // namespace

ClockBracket ClockBracket::carried_to(std::uint64_t reading, double drift) const {
  const Milliseconds elapsed = between(device, reading);
  const Milliseconds widening = drift * std::chrono::abs(elapsed);
  return {.device = reading, .earliest = earliest + elapsed - widening, .latest = latest + elapsed + widening};
}

std::optional<ClockBracket> ClockBracket::overlap(const ClockBracket& other, Milliseconds tolerance) const {
  // Within the tolerance the ends may cross. They stay so, so that small errors in one direction add up and are seen.
  const ClockBracket both{
      .device = device, .earliest = std::max(earliest, other.earliest), .latest = std::min(latest, other.latest)};
  return both.earliest <= both.latest + tolerance ? std::optional(both) : std::nullopt;
}

std::optional<ClockBracket> ClockAlignment::narrow(const ClockBracket& bracket) const {
  return bracket.overlap(known_ ? known_->carried_to(bracket.device, sound_drift) : bracket, tolerance_);
}

std::optional<ClockBracket> ClockAlignment::add(const ClockBracket& bracket) {
  const std::optional<ClockBracket> narrowed = narrow(bracket);
  known_ = narrowed.value_or(bracket);
  return narrowed;
}

CommandRecord::Times times_from(std::uint64_t origin, const CommandTimes& device) {
  const std::uint64_t queued = std::min(std::max(device.queued, origin), device.started);
  return {.queued = between(origin, queued),
          .submitted = between(origin, std::clamp(device.submitted, queued, device.started)),
          .started = between(origin, device.started),
          .ended = between(origin, device.ended)};
}

CommandRecord::Times shifted(const CommandRecord::Times& times, Seconds shift) {
  return {times.queued + shift, times.submitted + shift, times.started + shift, times.ended + shift};
}

}  // namespace substep
