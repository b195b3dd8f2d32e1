#pragma once

// Finds text in a picture of the overlay, so that tests can name a control as a person would.

#include "screenshot.hpp"

namespace substep::test {

struct Point {
  int x = 0;
  int y = 0;

  friend bool operator==(Point, Point) = default;
};

/// The middle of each place where `label` stands by itself, in the overlay's font at 96 dots an inch. From the top
/// down.
[[nodiscard]] std::vector<Point> places_of(const std::string& label, const render::Image& picture);

}  // namespace substep::test
