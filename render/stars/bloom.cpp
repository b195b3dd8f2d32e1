#include "stars/bloom.hpp"

namespace substep::render {
namespace {

constexpr int coarsest_height = 8;  // In pixels. Light then spreads over a good part of the picture.
constexpr float wider_share =
    0.76F;  // Of each level's light, which goes on to the wider ones. More makes a haze, and less a halo.

}  // namespace

GLuint Bloom::spread(const RenderTarget& light) {
  const auto filter = [&](const RenderTarget& target, GLuint source, GLuint beside, float share) {
    return pass_.run(target, [&](Shader& shader) {
      shader.bind("source", source);
      shader.bind("beside", beside);
      shader.set("source_share", share);
    });
  };
  std::vector<const RenderTarget*> levels{&light};
  while (levels.size() == 1 || levels.back()->size().height > coarsest_height) {
    if (down_.size() < levels.size()) {
      down_.emplace_back(gl_, GL_RGBA16F);
      up_.emplace_back(gl_, GL_RGBA16F);
    }
    const RenderTarget& finer = *levels.back();
    levels.push_back(&down_[levels.size() - 1].at(scaled(finer.size(), 0.5)));
    filter(*levels.back(), finer.texture(), finer.texture(), 1.0F);
  }
  GLuint wider = levels.back()->texture();
  for (std::size_t level = levels.size() - 2; level > 0; --level) {
    wider = filter(up_[level].at(levels[level]->size()), wider, levels[level]->texture(), wider_share);
  }
  return wider;
}

}  // namespace substep::render
