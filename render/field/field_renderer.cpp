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

// By Quality: the most cells that a picture reads. Beyond that, each pixel reads a sample of those that it covers. At
// `high`, a field of 3840x2160 is read in full.
constexpr std::array<float, 4> most_field_reads{5e6F, 16e6F, 48e6F, 200e6F};
constexpr float most_field_taps = 32.0F;  // Each way. A pixel reads them one after another, which a GPU does slowly.
// In pixels a cell. Smaller cells are blended into each other, so that a smooth field looks smooth. Larger ones are
// squares, since whoever zooms in so far wants to see cells.
constexpr float largest_blended_cell = 10.0F;
constexpr float smallest_square_cell = 16.0F;

// As in field/field.glsl.
enum class FieldCover { nothing, light, solids };

// Each way, for a filter of that width in cells, over a field that is `extent` pixels across.
int field_taps(glm::vec2 filter, glm::vec2 extent, Size size, Quality quality) {
  // The margin keeps rounding from adding a tap where a pixel covers a whole number of cells.
  const float needed = std::ceil(std::max(filter.x, filter.y) - 1e-3F) + 1.0F;
  const glm::vec2 seen = glm::min(extent, glm::vec2(size.width, size.height));
  const float affordable = std::sqrt(most_field_reads.at(static_cast<std::size_t>(quality)) / (seen.x * seen.y));
  return static_cast<int>(std::max(2.0F, std::min({most_field_taps, needed, affordable})));
}

}  // namespace

FieldRenderer::FieldRenderer(const Gl& gl, Method method)
    : gl_(gl),
      most_words_(BufferTexture::most_texels(gl)),
      ramp_(gl),
      words_(gl),
      pass_(gl, method, "field/field.glsl"),
      drawn_(gl, GL_RGBA8) {}

void FieldRenderer::draw(const Destination& destination, const Picture& picture, GLuint particles) {
  const Size size = destination.size;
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
  const FieldCover cover = picture.look.style == Style::stars ? FieldCover::light : FieldCover::solids;

  const BufferTexture words(gl_, words_, GL_R32UI, field.buffer);
  pass_.finish(destination, drawn_, size,
               [&](Shader& shader) {
                 shader.bind("words", words.name(), GL_TEXTURE_BUFFER);
                 shader.bind("ramp", ramp_.texture());
                 shader.bind("particles", particles);
                 shader.set("first_word", static_cast<int>(field.first_word));
                 shader.set("cells", glm::vec2(field.buffer != 0 ? field.cells : glm::ivec2(0)));
                 shader.set("middle", (glm::vec2(view.eye) - field.low) * cells_per_radius);
                 shader.set("per_pixel", per_pixel);
                 shader.set("filter_width", filter);
                 shader.set("taps",
                            field_taps(filter, glm::vec2(field.cells) / per_pixel, size, picture.detail.quality));
               },
               {{"is_colour", field.is_colour ? 1 : 0},
                {"cover", static_cast<int>(particles != 0 ? cover : FieldCover::nothing)}});
}

}  // namespace substep::render
