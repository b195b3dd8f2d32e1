#include "telemetry/batch_timer.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace substep {
namespace {

// Doubt rises with each implausible batch, and falls by one with each plausible one. So three failures close together
// end the trust in a driver, and from 40 to 128 good batches restore it: the timing does not flap between two clocks.
constexpr int doubt_per_failure = 16;
constexpr int distrust_at = 40;
constexpr int most_doubt = 128;

// Bounds on a batch's life by the device, as shares of the longest and the shortest that the host saw. A driver may
// report completion well after the fact, so the lower one is loose. Both still catch a wrong unit.
constexpr double longest_life = 1.05;
constexpr double shortest_life = 0.25;
// A clock whose rate is further than this from the host's counts in another unit.
constexpr double widest_rate_error = 0.1;

bool plausible(const DeviceTimes& device, const BatchObservation& host) {
  const bool ordered = device.first.started != 0 && device.first.started <= device.first.ended &&
                       device.first.started <= device.stepped.ended && device.stepped.ended <= device.last.ended;
  if (!ordered || between(device.first.queued, device.first.started) < -timestamp_slack) return false;
  const Milliseconds life = between(device.first.queued, device.last.ended);
  return life <= longest_life * (host.seen - host.before) + timestamp_slack &&
         life >= shortest_life * (host.pending - host.after) - timestamp_slack;
}

// A sample that lies outside its batch is left out.
std::vector<CommandRecord> samples_of(const DeviceTimes& device) {
  std::vector<CommandRecord> samples;
  for (const auto& [name, steps, bytes, times] : device.samples) {
    if (times.started < device.first.started || times.ended < times.started || times.ended > device.last.ended)
      continue;
    samples.push_back({.kind = CommandRecord::Kind::sample,
                       .name = name,
                       .times = times_from(device.first.queued, times),
                       .bytes = bytes,
                       .steps = steps});
  }
  return samples;
}

BatchTimes timed_by_device(const DeviceTimes& device, Instant queued) {
  const CommandTimes& first = device.first;
  const auto on_host = [&](std::uint64_t timestamp) { return queued + between(first.queued, timestamp); };
  return {.queued = queued,
          .submitted = on_host(std::min(std::max(first.submitted, first.queued), first.started)),
          .started = on_host(first.started),
          .stepped = on_host(device.stepped.ended),
          .ended = on_host(device.last.ended),
          .readback_wait = device.readback_wait,
          .readback = device.readback,
          .samples = samples_of(device)};
}

// Too short a time would make the next batch too long, so a batch never counts for less than the gap between polls.
BatchTimes timed_by_host(const BatchObservation& host, Instant previous_end) {
  const Milliseconds gap = host.seen - host.pending;
  const Instant ended = std::max(host.pending + gap / 2, previous_end);
  return {.queued = host.before,
          .submitted = host.before,
          .started = std::min(std::max(host.before, previous_end), ended - gap),
          .stepped = ended,
          .ended = ended,
          .host_timed = true};
}

}  // namespace

// A clock in the wrong unit may pass for a fast device within one batch, but not from one enqueue to the next.
bool BatchTimer::rate_is_plausible(const ClockBracket& enqueue) {
  const std::optional<ClockBracket> last = std::exchange(last_enqueue_, enqueue);
  return !last || enqueue.overlap(last->carried_to(enqueue.device, widest_rate_error), timestamp_slack).has_value();
}

void BatchTimer::update_trust(bool plausible) {
  doubt_ = std::clamp(doubt_ + (plausible ? -1 : doubt_per_failure), 0, most_doubt);
  distrusted_ = doubt_ >= distrust_at || (distrusted_ && doubt_ > 0);
}

BatchTimes BatchTimer::resolve(const DeviceTimes& device, const BatchObservation& host) {
  const ClockBracket enqueue{.device = device.first.queued, .earliest = host.before, .latest = host.after};
  const bool usable = plausible(device, host) && rate_is_plausible(enqueue);
  update_trust(usable);
  BatchTimes times = usable && !distrusted_
                         ? timed_by_device(device, alignment_.add(enqueue).value_or(enqueue).middle())
                         : timed_by_host(host, last_end_);
  last_end_ = times.ended;
  return times;
}

}  // namespace substep
