#include "support/render_fixture.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <random>

namespace substep::test {
namespace {

// As snapshot/layout.hpp describes.
std::array<std::uint32_t, 2> packed_dot(const Dot& dot) {
  if (dot.size == 0.0) return {};
  const auto bits = [](double d) { return static_cast<std::uint32_t>((d / (std::abs(d) + 1) + 1) * 131'072); };
  const std::uint32_t z = bits(dot.position.z);
  return {bits(dot.position.x) | z << 18U, bits(dot.position.y) | z >> 14U << 18U | dot.tone << 22U | dot.trait << 28U};
}

std::array<std::uint32_t, 2> packed_extras(const Dot& dot) {
  const auto bits = [](double value) { return static_cast<std::uint32_t>(std::lround(std::max(value, 0.0))); };
  const glm::dvec3 heading = dot.velocity / glm::dot(glm::abs(dot.velocity), glm::dvec3(1.0));
  glm::dvec2 place(heading);
  if (heading.z < 0.0)
    place = {std::copysign(1 - std::abs(heading.y), heading.x), std::copysign(1 - std::abs(heading.x), heading.y)};
  return {
      dot.colour.r | dot.colour.g << 8U | dot.colour.b << 16U | bits(128 * std::sqrt(glm::length(dot.velocity))) << 24U,
      bits(1023 * (place.x + 1)) | bits(1023 * (place.y + 1)) << 11U | bits(512 + 64 * std::log2(dot.size)) << 22U};
}

}  // namespace

GlBuffer RenderFixture::snapshot_of(const std::vector<Dot>& dots) const {
  std::vector<std::uint32_t> words;
  const auto append = [&](const auto& more) { words.insert(words.end(), more.begin(), more.end()); };
  for (const Dot& dot : dots) append(packed_dot(dot));
  if (picture.snapshot.has_extras) {
    for (const Dot& dot : dots) append(packed_extras(dot));
  }
  append(cells);
  const Gl& gl = surface->gl();
  GlBuffer buffer(gl);
  gl.BindBuffer(GL_ARRAY_BUFFER, buffer.name());
  gl.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(words.size() * sizeof words[0]), words.data(), GL_STATIC_DRAW);
  return buffer;
}

Dot RenderFixture::first_dot_in(GLuint snapshot) const {
  std::array<std::uint32_t, 2> words{};
  surface->gl().BindBuffer(GL_ARRAY_BUFFER, snapshot);
  surface->gl().GetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof words, words.data());
  const auto offset = [](std::uint32_t bits) {
    const double squeezed = (bits % 262'144U + 0.5) / 131'072 - 1;
    return squeezed / (1 - std::abs(squeezed));
  };
  return {{offset(words[0]), offset(words[1]), offset(words[0] >> 18U | words[1] >> 18U << 14U)},
          words[1] >> 22U & 63U,
          words[1] >> 28U};
}

render::Image RenderFixture::draw(const std::vector<Dot>& dots, render::Method method) {
  const Gl& gl = surface->gl();
  const GlBuffer buffer = snapshot_of(dots);
  picture.snapshot.buffer = picture.snapshot.extras_buffer = buffer.name();
  picture.snapshot.count = dots.size();
  if (picture.field) {
    picture.field->buffer = buffer.name();
    picture.field->first_word = snapshot::Layout{dots.size(), picture.snapshot.has_extras}.bytes() / sizeof cells[0];
  }
  renderers_.try_emplace({method.compute, method.specialised}, gl, method)
      .first->second.draw(as_in_a_window ? render::Destination{surface->framebuffer(), size} : surface->destination(),
                          picture);
  EXPECT_EQ(gl.GetError(), GL_NO_ERROR);
  return render::read_pixels(*surface);
}

glm::dvec2 RenderFixture::place_of(glm::dvec3 point) const {
  const glm::dvec3 seen = glm::dmat3(picture.view.to_view) * (point - glm::dvec3(picture.view.eye));
  const double focal_length = size.height / 2.0 / std::tan(glm::radians(21.0));
  return {size.width / 2.0 + focal_length * seen.x / seen.z, size.height / 2.0 - focal_length * seen.y / seen.z};
}

std::vector<Dot> cloud(std::size_t count, double width) {
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  std::normal_distribution<double> normal(0.0, width);
  std::vector<Dot> dots(count);
  for (Dot& dot : dots) dot = {{normal(random), normal(random), normal(random)}, static_cast<unsigned>(random() % 64)};
  return dots;
}

}  // namespace substep::test
