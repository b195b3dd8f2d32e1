#pragma once

#include "surface.hpp"

#include <cstdint>
#include <iosfwd>
#include <vector>

namespace substep::render {

struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;  ///< Top row first.
};

/// What has been drawn on `surface` since its last swap. Blocks.
[[nodiscard]] Image read_pixels(const Surface& surface);
void write_png(std::ostream& out, const Image& image);

}  // namespace substep::render
