#include "screenshot.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <ostream>

namespace substep::render {

Image read_pixels(const Gl& gl, GLuint framebuffer, Size size) {
  const auto row = std::ptrdiff_t{3} * size.width;
  Image image{.size = size, .rgb = std::vector<std::uint8_t>(static_cast<std::size_t>(row * size.height))};
  gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
  gl.ReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  check_gl(gl, "reading the picture");
  for (std::ptrdiff_t y = 0; y < size.height / 2; ++y) {
    std::swap_ranges(image.rgb.begin() + y * row, image.rgb.begin() + (y + 1) * row, image.rgb.end() - (y + 1) * row);
  }
  return image;
}

void write_image(std::ostream& out, const Image& image, std::string_view ending) {
  constexpr int jpeg_quality = 95;  // Above 90, stb keeps colour at full resolution, which single stars need.
  const auto append = [](void* stream, void* bytes, int count) {
    static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  const auto [width, height] = image.size;
  const std::uint8_t* pixels = image.rgb.data();
  int written = 0;
  if (ending == ".jpg" || ending == ".jpeg") {
    written = stbi_write_jpg_to_func(append, &out, width, height, 3, pixels, jpeg_quality);
  } else if (ending == ".bmp") {
    written = stbi_write_bmp_to_func(append, &out, width, height, 3, pixels);
  } else if (ending == ".tga") {
    written = stbi_write_tga_to_func(append, &out, width, height, 3, pixels);
  } else {
    written = stbi_write_png_to_func(append, &out, width, height, 3, pixels, 0);
  }
  if (written == 0) out.setstate(std::ios::failbit);
}

}  // namespace substep::render
