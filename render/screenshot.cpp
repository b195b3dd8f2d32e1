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

void write_png(std::ostream& out, const Image& image) {
  const auto append = [](void* stream, void* bytes, int count) {
    static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &out, image.size.width, image.size.height, 3, image.rgb.data(), 0) == 0) {
    out.setstate(std::ios::failbit);
  }
}

}  // namespace substep::render
