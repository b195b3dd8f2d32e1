#pragma once

// Dear ImGui panels for a Pacer. Call them inside a window of your own. They only read; changes come back as values.

#include <substep/pacer.hpp>

#include <deque>
#include <optional>

namespace substep::panels {

/// Sets ImGui's current style to Substep's, for a display `scale` times as dense as 96 dots an inch.
void apply_theme(float scale);

/// Controls for the pacing mode, budget, target rate, step cap, speed and loop. Returns the settings if they changed.
[[nodiscard]] std::optional<PacingSettings> pacing_controls(const PacingSettings& settings,
                                                            const std::deque<FrameRecord>& history);

/// Frame times against the target, steps per frame and what limits them, and where each frame's time went.
void timings(const PacingSettings& settings, const PacerStatus& status, const std::deque<FrameRecord>& history);

}  // namespace substep::panels
