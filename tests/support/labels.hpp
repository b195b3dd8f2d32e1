#pragma once

// Finds text in a picture of the overlay, so that tests can name a control as a person would.

#include "screenshot.hpp"

namespace substep::test {

struct Point {
  int x = 0;
  int y = 0;

  friend bool operator==(Point, Point) = default;
};

enum class LabelMatch {
  whole_label,  ///< With empty space on both sides, so that "Step" is not found in "Step cap".
  any_text,
};

/// The middle of each place where `label` stands, in the overlay's font at 96 dots an inch. In reading order.
[[nodiscard]] std::vector<Point> places_of(const std::string& label, const render::Image& picture,
                                           LabelMatch match = LabelMatch::whole_label);
/// Whether the button whose `label` is at `place` is lit in blue, as a chosen one is.
[[nodiscard]] bool is_lit(const std::string& label, Point place, const render::Image& picture);
/// In pixels, in the same font.
[[nodiscard]] int label_width(const std::string& label);

}  // namespace substep::test
