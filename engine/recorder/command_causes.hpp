#pragma once

#include <substep/telemetry.hpp>

#include <deque>

namespace substep {

/// Sets the cause of a Recorder's late frame from its commands, and from those of the frames before. Pure.
void explain_commands(FrameRecord& record, const std::deque<FrameRecord>& earlier);

}  // namespace substep
