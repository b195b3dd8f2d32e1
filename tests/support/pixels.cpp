#include "support/pixels.hpp"

#include <stb_image.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <memory>
#include <numeric>
#include <stdexcept>

namespace substep::test {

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
