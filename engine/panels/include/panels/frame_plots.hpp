#pragma once

// Plots with a bar for each of the latest frames.

#include "panels/plot.hpp"

#include <substep/telemetry.hpp>

#include <algorithm>
#include <deque>

namespace substep::panels {

using History = std::deque<FrameRecord>;

template <typename MakeBar>
std::vector<Bar> bars_of(const History& history, std::size_t most, MakeBar make_bar) {
  std::vector<Bar> bars;
  const auto count = static_cast<std::ptrdiff_t>(std::min(history.size(), most));
  std::transform(history.end() - count, history.end(), std::back_inserter(bars), make_bar);
  return bars;
}

[[nodiscard]] double tallest(std::span<const Bar> bars);
/// From the frame before: on the screen where that is known, and otherwise from present to present.
[[nodiscard]] std::optional<Milliseconds> time_on_show(const FrameRecord& record);
[[nodiscard]] Bar frame_time_bar(const FrameRecord& record);
[[nodiscard]] Plot frame_time_plot(std::span<const Bar> bars, Milliseconds period, float height);

/// A few lines on one frame: its time, what was changed, and if it was late, why and what to try.
[[nodiscard]] std::string describe(const FrameRecord& record);
/// Such as "12.3 ms" or "4.5 µs".
[[nodiscard]] std::string in_units(Milliseconds time);
/// Such as "61.2", "12.3k" or "4.56M".
[[nodiscard]] std::string rate_text(double per_second);

/// Draws a plot of the last frames of `history`, describing the one under the mouse. Returns its number if clicked.
std::optional<std::uint64_t> draw_frames(const Plot& plot, const History& history);

}  // namespace substep::panels
