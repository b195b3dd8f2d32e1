#pragma once

// Plots as inline SVG, whose size does not grow with the count of frames. assets/report/page.html styles them.

#include "report/frame_table.hpp"

#include <functional>

namespace substep::app {

[[nodiscard]] std::string escape_html(std::string_view text);

/// 1, 2 or 5 times a power of ten, for about `count` ticks.
[[nodiscard]] double tick_for(double range, double count);

struct Series {
  std::string label;
  std::string style;
  std::function<double(const TableFrame&)> value;  ///< NaN leaves the frame out.
  bool dots = false;                               ///< Otherwise a line.
};

/// The series against time, with the capture's marks. Empty if no frame has a value.
[[nodiscard]] std::string time_plot(const FrameTable& table, std::string_view title, const std::vector<Series>& series);
/// Frame time against its percentile, with the tail stretched, for one or two captures.
[[nodiscard]] std::string percentile_plot(const std::vector<const FrameTable*>& tables);

}  // namespace substep::app
