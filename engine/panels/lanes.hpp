#pragma once

#include "panels/frame_plots.hpp"

namespace substep::panels {

/// The stretch of time that the lanes show.
struct TimeWindow {
  Seconds end{};
  Seconds length{0.06};
};

/// Draws the lanes across the window. The wheel zooms `window` and a drag moves it. Returns whether it was dragged.
bool draw_lanes(const History& history, TimeWindow& window, std::optional<std::uint64_t> selected);

}  // namespace substep::panels
