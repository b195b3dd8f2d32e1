#include "snapshot_reader.hpp"

#include <glm/common.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace substep::render {

// As snapshot/layout.hpp describes.
void read_particles(const Gl& gl, const Snapshot& snapshot, std::size_t first, std::size_t count,
                    const std::function<void(const ReadParticle&)>& visit) {
  using Words = std::array<std::uint32_t, 2>;
  const auto read = [&](GLuint buffer, std::size_t from) {
    std::vector<Words> words(count);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.GetBufferSubData(GL_ARRAY_BUFFER, static_cast<GLintptr>(from * sizeof(Words)),
                        static_cast<GLsizeiptr>(count * sizeof(Words)), words.data());
    return words;
  };
  const std::vector<Words> particles = read(snapshot.buffer, first);
  const std::vector<Words> extras =
      snapshot.has_extras ? read(snapshot.extras_buffer, snapshot.count + first) : std::vector<Words>();
  for (std::size_t index = 0; index < count; ++index) {
    const auto [low, high] = particles[index];
    if (low == 0 && high == 0) continue;
    const std::uint32_t trait = high >> 28U;
    const auto population = static_cast<snapshot::Population>(trait);
    if (snapshot.trait == snapshot::Trait::population && population == snapshot::Population::halo) continue;
    const glm::vec3 fixed(low & 0x3FFFFU, high & 0x3FFFFU, low >> 18U | (high >> 18U & 0xFU) << 14U);
    const glm::vec3 squeezed = (fixed + 0.5F) / 131'072.0F - 1.0F;
    const float size = extras.empty() ? 1.0F : std::exp2(static_cast<float>(extras[index][1] >> 22U) / 64.0F - 8.0F);
    const float radius =
        std::lerp(snapshot.smallest_radius, snapshot.largest_radius, static_cast<float>(trait) / 15.0F);
    visit({.index = first + index, .position = squeezed / (1.0F - glm::abs(squeezed)), .radius = size * radius});
  }
}

}  // namespace substep::render
