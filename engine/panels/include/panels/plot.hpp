#pragma once

#include "panels/palette.hpp"

#include <optional>
#include <span>
#include <string>

namespace substep::panels {

struct Bar {
  double value = 0.0;
  ImU32 colour = palette::accent;
  std::optional<double> tick;  ///< A second value, to compare with.
  bool flagged = false;
  bool missing = false;  ///< It keeps its place, and is not drawn.
};

struct Plot {
  std::span<const Bar> bars;  ///< Oldest first, ending at the right edge.
  double top = 1.0;
  double bottom = 0.0;  ///< Below 0 for signed values. Bars start from 0.
  std::string top_label;
  std::optional<double> mark;  ///< A level to draw a line at.
  std::string mark_label;
  float height = 0.0F;
  std::size_t capacity = 120;  ///< The bars that fill the width.
  std::optional<std::size_t> selected;
};

/// Draws a bar chart across the window. Returns the bar under the mouse.
std::optional<std::size_t> draw(const Plot& plot);

}  // namespace substep::panels
