#pragma once

#include "base/statistics.hpp"
#include "telemetry/frame_history.hpp"
#include "telemetry/motion_meter.hpp"
#include "telemetry/shared_gpu_detector.hpp"
#include "telemetry/spans.hpp"

#include <deque>
#include <functional>
#include <span>
#include <vector>

namespace substep {

/// Holds each frame until its batches' timings have arrived, then makes its record.
class FrameLog {
 public:
  using Reader = std::function<void(const FrameSpan&, std::span<const BatchSpan>, const FrameRecord&)>;

  /// Sets time 0, the first time that it is called.
  void start(Instant origin);
  void add(const FrameSpan& frame) { frames_.push_back(frame); }
  void add(std::span<const BatchSpan> batches) { batches_.insert(batches_.end(), batches.begin(), batches.end()); }
  /// Makes the records of the frames below `settled_frames`, and passes each to `reader`.
  /// A late frame waits a little for the batches after it, which tell a lone delay from a lasting one, unless
  /// `at_once`.
  void settle(std::uint64_t settled_frames, bool at_once, const Reader& reader);

  [[nodiscard]] const std::deque<FrameRecord>& history() const { return history_.records(); }
  [[nodiscard]] PacingSummary summary() const { return history_.summary(); }

 private:
  std::optional<Instant> origin_;
  std::deque<FrameSpan> frames_;
  std::vector<BatchSpan> batches_;
  std::optional<FrameSpan> previous_;
  std::size_t settled_batches_ = 0;  ///< The first of `batches_` are those of `previous_`.
  // The medians are what drawing and the swap "usually" take: a quarter of a second, which a short spell does not move.
  RecentTimes draws_{15};
  RecentTimes presents_{15};
  MotionMeter motion_;
  SharedGpuDetector sharing_;
  FrameHistory history_;
};

}  // namespace substep
