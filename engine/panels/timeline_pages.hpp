#pragma once

// What the timeline shows under its lanes.

#include "panels/frame_plots.hpp"

namespace substep::panels {

/// The selected frame, or else the last late one.
void frame_page(const History& history, std::optional<std::uint64_t> selected);
void kernels_page(const History& history);
void histogram_page(const History& history, float height);
/// Returns the frame that was clicked.
std::optional<std::uint64_t> estimate_page(const History& history, float height);

}  // namespace substep::panels
