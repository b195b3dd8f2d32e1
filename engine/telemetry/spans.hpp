#pragma once

// The raw record of what happened. The controller, the overlay and captures all read these, so they cannot disagree.

#include "pacing/grant.hpp"

#include <substep/workload.hpp>

#include <cstdint>
#include <optional>

namespace substep {

/// Nanoseconds on the device's clock, from any origin, exactly as the driver gave them.
struct CommandTimes {
  std::uint64_t queued = 0;
  std::uint64_t submitted = 0;
  std::uint64_t started = 0;
  std::uint64_t ended = 0;
};

/// The timestamps of the commands that mark a batch.
struct DeviceTimes {
  CommandTimes first;
  CommandTimes stepped;  ///< After the steps.
  CommandTimes last;     ///< After the snapshot; the same as `stepped` without one.
  std::optional<Milliseconds> readback_wait;
  std::optional<Milliseconds> readback;
};

/// A batch's times on the host's clock.
struct BatchTimes {
  Instant queued;
  Instant started;
  Instant stepped;
  Instant ended;
  std::optional<Milliseconds> readback_wait;
  std::optional<Milliseconds> readback;
  bool host_timed = false;  ///< From polling: `started` is a guess, and `stepped` equals `ended`.

  [[nodiscard]] Milliseconds simulation() const { return stepped - started; }
};

/// How a batch's time compared with the cost model.
enum class Surprise { none, outlier, cost_rose };

struct BatchSpan {
  std::uint64_t frame = 0;
  std::uint64_t steps = 0;
  std::uint64_t depth = 0;  ///< Batches in flight, with this one, when it was enqueued.
  bool snapshot = false;
  bool reached_quota = false;
  Instant enqueued;
  Instant flushed;
  Instant seen;       ///< When the host saw that it had finished.
  Instant published;  ///< When its snapshot, if any, was ready to draw.
  BatchTimes times;
  Surprise surprise = Surprise::none;
};

struct FrameSpan {
  Grant grant;  ///< For the steps that led up to this frame.
  bool after_rest = false;
  Instant due;
  Instant begun;
  Instant submitted;
  Instant drawn;
  Instant presented;
  Milliseconds upload{};
  std::optional<SnapshotStamp> shown;
};

}  // namespace substep
