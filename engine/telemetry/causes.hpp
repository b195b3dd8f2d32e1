#pragma once

#include "telemetry/spans.hpp"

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
};

/// Sets the cause of a late frame, and the sentence that explains it. Pure.
void explain(const Evidence& evidence, FrameRecord& record);

}  // namespace substep
