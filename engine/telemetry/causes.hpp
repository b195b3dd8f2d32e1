#pragma once

// Why a frame was late. Each function gathers its own kind of evidence into a DelayLedger, which holds the rules for
// OpenCL work, and a Verdict then picks the costliest cause.

#include "telemetry/spans.hpp"

#include <deque>
#include <span>

namespace substep {

/// A late frame's spans, and those around it.
struct Evidence {
  const FrameSpan& frame;
  const FrameSpan& previous;
  std::span<const BatchSpan> around;   ///< The batches of the frames before and after, with its own between them.
  std::span<const BatchSpan> batches;  ///< Its own: a part of `around`.
  Milliseconds usual_draw{};
  Milliseconds usual_present{};
  std::optional<Milliseconds> wait_for_turn;  ///< Empty unless another program is using the GPU.
};

/// Sets the cause of a Pacer's late frame, and the sentence that explains it. Pure.
void explain_paced_frame(const Evidence& evidence, FrameRecord& record);

/// The same for a Recorder's, from its commands and those of the frames before. Pure.
void explain_recorded_frame(const std::deque<FrameRecord>& earlier, FrameRecord& record);

}  // namespace substep
