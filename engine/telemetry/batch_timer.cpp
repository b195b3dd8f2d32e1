#include "telemetry/batch_timer.hpp"

#include <algorithm>
#include <utility>

namespace substep {
namespace {

constexpr Milliseconds slack{0.5};

// Doubt rises with each implausible batch and falls by one with each plausible one.
constexpr int doubt_per_failure = 16;
constexpr int distrust_at = 40;
constexpr int most_doubt = 128;

bool plausible(const DeviceTimes& device, const HostBracket& host) {
  const bool ordered = device.first.started != 0 && device.first.started <= device.first.ended &&
                       device.first.started <= device.stepped.ended && device.stepped.ended <= device.last.ended;
  if (!ordered || between(device.first.queued, device.first.started) < -slack) return false;
  // A driver may report completion well after the fact, so the lower bound is loose. It is there for wrong units.
  const Milliseconds life = between(device.first.queued, device.last.ended);
  return life <= 1.05 * (host.seen - host.before) + slack && life >= 0.25 * (host.pending - host.after) - slack;
}

// A sample that lies outside its batch is left out.
std::vector<CommandRecord> samples_of(const DeviceTimes& device) {
  std::vector<CommandRecord> samples;
  const auto since = [&](std::uint64_t time) { return between(device.first.queued, time); };
  for (const auto& [name, steps, bytes, times] : device.samples) {
    if (times.started < device.first.started || times.ended < times.started || times.ended > device.last.ended)
      continue;
    const std::uint64_t queued = std::min(std::max(times.queued, device.first.queued), times.started);
    samples.push_back({.kind = CommandRecord::Kind::sample,
                       .name = name,
                       .times = {since(queued), since(std::clamp(times.submitted, queued, times.started)),
                                 since(times.started), since(times.ended)},
                       .bytes = bytes,
                       .steps = steps});
  }
  return samples;
}

}  // namespace

Instant BatchTimer::on_host(std::uint64_t timestamp) const {
  return anchor_->host + between(anchor_->device, timestamp);
}

void BatchTimer::align(const Anchor& fresh) {
  if (anchor_) {
    const Milliseconds aged = anchor_->error + clock_drift * (fresh.host - anchor_->host);
    const bool agrees = std::chrono::abs(on_host(fresh.device) - fresh.host) <= aged + fresh.error;
    if (agrees && aged < fresh.error) return;
  }
  anchor_ = fresh;
}

// A clock in the wrong unit may pass for a fast device within one batch, but not from one enqueue to the next.
bool BatchTimer::keeps_pace(const Anchor& fresh) {
  const std::optional<Anchor> last = std::exchange(last_enqueue_, fresh);
  if (!last) return true;
  const Milliseconds elapsed = fresh.host - last->host;
  return std::chrono::abs(between(last->device, fresh.device) - elapsed) <=
         0.1 * elapsed + last->error + fresh.error + slack;
}

void BatchTimer::judge(bool plausible) {
  doubt_ = std::clamp(doubt_ + (plausible ? -1 : doubt_per_failure), 0, most_doubt);
  distrusted_ = doubt_ >= distrust_at || (distrusted_ && doubt_ > 0);
}

BatchTimes BatchTimer::resolve(const DeviceTimes& device, const HostBracket& host) {
  const Milliseconds error = (host.after - host.before) / 2;
  const Anchor enqueue{.device = device.first.queued, .host = host.before + error, .error = error};
  const bool usable = plausible(device, host) && keeps_pace(enqueue);
  judge(usable);

  BatchTimes times;
  if (usable && !distrusted_) {
    align(enqueue);
    times = {
        .queued = on_host(device.first.queued),
        .submitted = on_host(std::min(std::max(device.first.submitted, device.first.queued), device.first.started)),
        .started = on_host(device.first.started),
        .stepped = on_host(device.stepped.ended),
        .ended = on_host(device.last.ended),
        .readback_wait = device.readback_wait,
        .readback = device.readback,
        .samples = samples_of(device)};
  } else {
    // Too short a time would make the next batch too long, so a batch never counts for less than the gap between looks.
    const Milliseconds gap = host.seen - host.pending;
    const Instant ended = std::max(host.pending + gap / 2, last_end_);
    const Instant started = std::min(std::max(host.before, last_end_), ended - gap);
    times = {.queued = host.before,
             .submitted = host.before,
             .started = started,
             .stepped = ended,
             .ended = ended,
             .host_timed = true};
  }
  last_end_ = times.ended;
  return times;
}

}  // namespace substep
