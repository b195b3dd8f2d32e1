#pragma once

// A span is the raw record of one batch or one frame. The controller, the overlay and captures all read these, so they
// cannot disagree.

#include "compute/command_times.hpp"
#include "pacing/grant.hpp"

#include <substep/telemetry.hpp>
#include <substep/workload.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace substep {

/// One command within a batch.
struct SampleTimes {
  std::string name;
  double steps = 0.0;
  std::uint64_t bytes = 0;
  CommandTimes times;
};

/// The timestamps of the commands that mark a batch.
struct DeviceTimes {
  CommandTimes first;
  CommandTimes stepped;  ///< After the steps.
  CommandTimes last;     ///< After the snapshot; the same as `stepped` without one.
  std::optional<Milliseconds> readback_wait;
  std::optional<Milliseconds> readback;
  std::vector<SampleTimes> samples;
};

/// A batch's times on the host's clock.
struct BatchTimes {
  Instant queued;
  Instant submitted;
  Instant started;
  Instant stepped;
  Instant ended;
  std::optional<Milliseconds> readback_wait;
  std::optional<Milliseconds> readback;
  bool host_timed = false;  ///< From polling: `started` is a guess, and `stepped` equals `ended`.

  std::vector<CommandRecord> samples;  ///< Their times are from `queued`.

  [[nodiscard]] Milliseconds simulation() const { return stepped - started; }
};

struct BatchSpan {
  std::uint64_t frame = 0;
  std::uint64_t steps = 0;
  std::uint64_t depth = 0;  ///< Batches in flight, with this one, when it was enqueued.
  std::optional<SnapshotStamp> snapshot;
  bool reached_quota = false;
  Instant enqueued;
  Instant flushed;
  Instant seen;       ///< When the host saw that it had finished.
  Instant published;  ///< When its snapshot, if any, was ready to draw.
  BatchTimes times;
  Milliseconds idle_wait{};  ///< How long it waited, flushed, on an idle device.

  // What was expected of it, from the batches before. Empty or 0 until there have been some.
  std::optional<Milliseconds> usual_simulation;
  Milliseconds usual_snapshot{};
};

struct FrameSpan {
  Grant grant;  ///< For the steps that led up to this frame.
  bool after_rest = false;
  bool drained = false;    ///< The caller waited for the device since the frame before.
  Milliseconds outside{};  ///< The caller's own time since the frame before.
  Milliseconds stalled{};  ///< How long the submit thread overslept since the frame before.
  Milliseconds pumped{};   ///< Enqueueing before the swap, where there is no submit thread.
  std::string mark;
  Instant due;
  Instant begun;
  Instant submitted;
  Instant drawn;      ///< On the device.
  Instant swapped;    ///< The swap was called, which may be before `drawn`.
  Instant presented;  ///< It had returned, and the drawing had finished.
  std::optional<Instant> on_screen;
  Milliseconds upload{};
  std::optional<SnapshotStamp> shown;
  std::optional<double> shown_time;

  /// When it was first seen, as nearly as is known.
  [[nodiscard]] Instant seen() const { return on_screen.value_or(presented); }
};

}  // namespace substep
