#pragma once

#include <substep/settings.hpp>

#include <cstdint>
#include <functional>
#include <limits>

namespace substep {

inline constexpr Milliseconds forever{std::numeric_limits<double>::infinity()};
inline constexpr Instant never{forever};

/// What the scheduler may do before one frame. A grant replaces the one before; unused time is not carried over.
struct Grant {
  std::uint64_t frame = 0;
  PacingSettings settings;
  Instant opened;                 ///< No batch is enqueued earlier.
  Milliseconds elapsed{};         ///< The wall time that `realtime` pacing is to cover.
  Milliseconds budget = forever;  ///< Device time for steps.
  Instant deadline = never;       ///< No batch is planned to end later.
  Instant snapshot_by = never;    ///< The frame's snapshot is taken at the last step boundary before this.
  Milliseconds batch_length{};
  bool limited_by_drawing = false;     ///< Drawing leaves steps less than half of the period.
  std::function<bool()> drawing_done;  ///< If set, no batch is enqueued until it says so either...
  Instant drawing_timeout;             ///< ...or until this.
  // These two come from the playhead.
  std::optional<std::uint64_t> snapshot_step;  ///< The frame's one snapshot is taken here, if it is reached in time.
  std::optional<std::uint64_t> needed_step;    ///< How far `realtime` pacing is to go.

  /// Whether the frame waits for these steps, however long they take.
  [[nodiscard]] bool awaited() const {
    return !settings.paused && (settings.pacing == Pacing::fixed || settings.loop != Loop::adaptive);
  }
};

}  // namespace substep
