#pragma once

// What assets/report/plots.js plots, and shows of a frame under the mouse.

#include "report/figures.hpp"

namespace substep::app {

/// Beyond this many frames, the page would pass about 6 MB, so it carries only those that stand out from their
/// neighbours.
inline constexpr std::size_t most_plotted_frames = 250'000;

/// JSON that can stand inside a script element, whatever text the captures hold.
[[nodiscard]] std::string plot_data(const std::vector<Figures>& captures);

}  // namespace substep::app
