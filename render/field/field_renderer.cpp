#include "field/field_renderer.hpp"

#include "buffer_texture.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace substep::render {
namespace {

// By Quality: the most cells each way that a pixel reads. Where it covers more, it reads a sample of them.
constexpr std::array<int, 4> most_field_taps{3, 6, 10, 20};
// In pixels a cell. Smaller cells are blended into each other, so that a smooth field looks smooth. Larger ones are
// squares, since whoever zooms in so far wants to see cells.
constexpr float largest_blended_cell = 10.0F;
constexpr float smallest_square_cell = 16.0F;

// As in field/field.glsl.
enum class FieldCover { nothing, light, solids };

}  // namespace

FieldRenderer::FieldRenderer(const Gl& gl, Method method)
    : gl_(gl),
      most_words_(BufferTexture::most_texels(gl)),
      ramp_(gl),
      words_(gl),
      pass_(gl, method, "field/field.glsl"),
      drawn_(gl, GL_RGBA8) {}

void FieldRenderer::draw(GLuint framebuffer, Size size, const Picture& picture, GLuint particles) {
  const Field& field = picture.field.value();
  if (field.first_word + Size{field.cells.x, field.cells.y}.pixels() > most_words_) {
    throw InputError(fmt::format("a field of {}x{} is too large to draw: this OpenGL driver reads at most {} cells",
                                 field.cells.x, field.cells.y, most_words_ - std::min(field.first_word, most_words_)));
  }
  ramp_.choose(field.ramp);

  const View& view = picture.view;
  const glm::vec2 cells_per_radius = glm::vec2(field.cells) / (field.high - field.low);
  const glm::vec2 per_pixel = cells_per_radius * -view.eye.z / (view.focal_length * static_cast<float>(size.height));
  const glm::vec2 squareness = glm::smoothstep(largest_blended_cell, smallest_square_cell, 1.0F / per_pixel);
  const glm::vec2 filter = glm::max(per_pixel, 1.0F - squareness);
  // The margin keeps rounding from adding a tap where a pixel covers a whole number of cells.
  const int taps = static_cast<int>(std::ceil(std::min(std::max(filter.x, filter.y), 1e3F) - 1e-3F)) + 1;
  const int most_taps = most_field_taps.at(static_cast<std::size_t>(picture.detail.quality));
  const FieldCover cover = picture.look.style == Style::stars ? FieldCover::light : FieldCover::solids;

  const BufferTexture words(gl_, words_, GL_R32UI, field.buffer);
  const RenderTarget& drawn = drawn_.at(size);
  pass_.run(drawn,
            [&](Shader& shader) {
              shader.bind("words", words.name(), GL_TEXTURE_BUFFER);
              shader.bind("ramp", ramp_.texture());
              shader.bind("particles", particles);
              shader.set("first_word", static_cast<int>(field.first_word));
              shader.set("cells", glm::vec2(field.buffer != 0 ? field.cells : glm::ivec2(0)));
              shader.set("middle", (glm::vec2(view.eye) - field.low) * cells_per_radius);
              shader.set("per_pixel", per_pixel);
              shader.set("filter_width", filter);
              shader.set("taps", std::clamp(taps, 2, most_taps));
            },
            {{"is_colour", field.is_colour ? 1 : 0},
             {"cover", static_cast<int>(particles != 0 ? cover : FieldCover::nothing)}});
  drawn.copy_to(framebuffer, size);
}

}  // namespace substep::render
