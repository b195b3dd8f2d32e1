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

/// Blocks.
[[nodiscard]] Image read_pixels(const Gl& gl, GLuint framebuffer, Size size);
/// What has been drawn on `surface` since its last swap.
[[nodiscard]] inline Image read_pixels(const Surface& surface) {
  return read_pixels(surface.gl(), surface.framebuffer(), surface.size());
}
void write_png(std::ostream& out, const Image& image);

}  // namespace substep::render
