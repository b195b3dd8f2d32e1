#include "support/easel.hpp"

#include <stb_image.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <numeric>
#include <random>

namespace substep::test {
namespace {

// As snapshot/layout.hpp describes.
std::array<std::uint32_t, 2> packed_dot(const Dot& dot) {
  const auto bits = [](double d) { return static_cast<std::uint32_t>((d / (std::abs(d) + 1) + 1) * 131'072); };
  const std::uint32_t z = bits(dot.position.z);
  return {bits(dot.position.x) | z << 18U, bits(dot.position.y) | z >> 14U << 18U | dot.tone << 22U | dot.trait << 28U};
}

}  // namespace

GlBuffer Easel::snapshot_of(const std::vector<Dot>& dots) const {
  std::vector<std::array<std::uint32_t, 2>> words(dots.size());
  std::transform(dots.begin(), dots.end(), words.begin(), packed_dot);
  const Gl& gl = surface->gl();
  GlBuffer buffer(gl);
  gl.BindBuffer(GL_ARRAY_BUFFER, buffer.name());
  gl.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(words.size() * sizeof words[0]), words.data(), GL_STATIC_DRAW);
  return buffer;
}

Dot Easel::first_dot_in(GLuint snapshot) const {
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

render::Image Easel::draw(const std::vector<Dot>& dots, render::Method method) {
  const Gl& gl = surface->gl();
  const GlBuffer buffer = snapshot_of(dots);
  picture.snapshot.buffer = buffer.name();
  picture.snapshot.count = dots.size();
  renderers_.try_emplace({method.compute, method.specialised}, gl, method)
      .first->second.draw(surface->framebuffer(), size, picture);
  EXPECT_EQ(gl.GetError(), GL_NO_ERROR);
  return render::read_pixels(*surface);
}

glm::dvec2 Easel::place_of(glm::dvec3 point) const {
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

render::Image read_png(const std::string& path) {
  render::Image image;
  const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
      stbi_load(path.c_str(), &image.size.width, &image.size.height, nullptr, 3), stbi_image_free);
  if (!bytes) throw std::runtime_error("cannot read " + path);
  image.rgb.assign(bytes.get(), bytes.get() + 3 * image.size.pixels());
  return image;
}

glm::dvec3 colour_at(const render::Image& image, glm::dvec2 place, int reach) {
  const glm::ivec2 middle(place);
  glm::dvec3 sum{};
  for (int y = middle.y - reach; y <= middle.y + reach; ++y) {
    for (int x = middle.x - reach; x <= middle.x + reach; ++x) {
      const std::size_t at = 3 * static_cast<std::size_t>(y * image.size.width + x);
      sum += glm::dvec3(image.rgb.at(at), image.rgb.at(at + 1), image.rgb.at(at + 2));
    }
  }
  return sum / std::pow(2 * reach + 1, 2);
}

double grey_at(const render::Image& image, glm::dvec2 place, int reach) {
  return glm::dot(colour_at(image, place, reach), glm::dvec3(1.0 / 3));
}

double brightness(const render::Image& image) {
  return std::accumulate(image.rgb.begin(), image.rgb.end(), 0.0) / static_cast<double>(image.rgb.size());
}

double difference(const render::Image& one, const render::Image& other) {
  double sum = 0.0;
  for (std::size_t at = 0; at < one.rgb.size(); ++at) sum += std::abs(one.rgb[at] - other.rgb.at(at));
  return sum / static_cast<double>(one.rgb.size());
}

}  // namespace substep::test
