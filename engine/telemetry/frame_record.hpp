#pragma once

#include "telemetry/spans.hpp"

#include <substep/telemetry.hpp>

#include <span>

namespace substep {

/// A frame's record, as a pure function of its spans and those of the frame before. `origin` is time 0.
/// It has no cause yet.
[[nodiscard]] FrameRecord make_record(const FrameSpan& frame, std::span<const BatchSpan> batches,
                                      const std::optional<FrameSpan>& previous, Instant origin);

}  // namespace substep
