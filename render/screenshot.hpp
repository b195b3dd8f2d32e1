#pragma once

#include "surface.hpp"

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string_view>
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

inline constexpr std::array<std::string_view, 5> image_endings{".png", ".jpg", ".jpeg", ".bmp", ".tga"};
/// In the format that `ending` stands for, or as PNG if it is not one of those.
void write_image(std::ostream& out, const Image& image, std::string_view ending);

}  // namespace substep::render
