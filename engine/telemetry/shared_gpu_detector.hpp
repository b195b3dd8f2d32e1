#pragma once

#include "base/statistics.hpp"
#include "telemetry/spans.hpp"

#include <deque>
#include <span>

namespace substep {

/// Tells from a Pacer's spans whether another program is taking turns with it on the GPU. Pure.
///
/// A GPU gives each busy program a time slice in turn, so flushed work waits to start though none of ours is running.
/// A driver with a start lag looks the same, so one of two more signs is needed:
/// - Batches miss their estimates by parts of a slice. This needs no time when the GPU was ours alone.
/// - Drawing slowed down just as the waits began. This works where batches are too short to be interrupted.
class SharedGpuDetector {
 public:
  /// Returns the frame's mark if the answer changes with it, and otherwise nothing.
  std::string add(const FrameSpan& previous, const FrameSpan& frame, std::span<const BatchSpan> batches);

  /// While the GPU is shared, how long work typically waits for its turn.
  [[nodiscard]] std::optional<Milliseconds> wait_for_turn() const {
    return shared_ ? std::optional(waits_.percentile(0.5)) : std::nullopt;
  }

 private:
  // Half a second at 60 Hz. Fewer frames would let a compositor's burst or a change of scene pass for a program.
  static constexpr std::size_t window_frames = 30;

  struct Miss {
    Milliseconds estimate{};
    Milliseconds error{};  ///< Its size, whether the batch was slower or quicker.
  };

  /// Returns whether any batch could be measured.
  bool measure(const FrameSpan& previous, const FrameSpan& frame, std::span<const BatchSpan> batches);
  [[nodiscard]] double interrupted_share(Milliseconds wait) const;
  /// The signs beside the wait, in words. Empty if there are none.
  [[nodiscard]] std::string signs(Milliseconds wait) const;

  RecentTimes waits_{window_frames};        ///< The longest of each frame.
  std::deque<Miss> misses_;                 ///< Of the last batches that were long enough to be interrupted.
  RecentTimes draws_{window_frames};        ///< From the flush of a frame's drawing to its end.
  std::optional<Milliseconds> draw_alone_;  ///< What that was just before the waits began.
  std::size_t frames_since_alone_ = 0;
  std::size_t frames_without_signs_ = 0;
  bool shared_ = false;
};

}  // namespace substep
