#include "bounds.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace substep::render {
namespace {

using Packed = std::array<std::uint32_t, 2>;

// About 8,000 particles, in 64 runs from all over the buffer. Each run is one blocking read.
std::vector<Packed> sample_of(const Gl& gl, const Snapshot& snapshot) {
  constexpr std::size_t run = 128;
  std::vector<Packed> sample;
  gl.BindBuffer(GL_ARRAY_BUFFER, snapshot.buffer);
  for (std::size_t first = 0; first < snapshot.count; first += std::max(snapshot.count / 64, run)) {
    const std::size_t count = std::min(run, snapshot.count - first);
    sample.resize(sample.size() + count);
    gl.GetBufferSubData(GL_ARRAY_BUFFER, static_cast<GLintptr>(first * sizeof(Packed)),
                        static_cast<GLsizeiptr>(count * sizeof(Packed)), &sample[sample.size() - count]);
  }
  return sample;
}

}  // namespace

Bounds bounds_of(const Gl& gl, const Snapshot& snapshot) {
  std::vector<glm::vec3> points;
  for (const auto& [low, high] : sample_of(gl, snapshot)) {
    if (low == 0 && high == 0) continue;  // Absent.
    const auto population = static_cast<snapshot::Population>(high >> 28U);
    if (snapshot.trait == snapshot::Trait::population && population == snapshot::Population::halo) continue;
    // As snapshot/layout.hpp describes.
    const glm::vec3 fixed(low & 0x3FFFFU, high & 0x3FFFFU, low >> 18U | (high >> 18U & 0xFU) << 14U);
    const glm::vec3 squeezed = (fixed + 0.5F) / 131'072.0F - 1.0F;
    points.push_back(squeezed / (1.0F - glm::abs(squeezed)));
  }
  Bounds bounds;
  for (int axis = 0; axis < 3 && points.size() > 1; ++axis) {
    std::sort(points.begin(), points.end(), [axis](glm::vec3 a, glm::vec3 b) { return a[axis] < b[axis]; });
    bounds.low[axis] = points[points.size() / 100][axis];
    bounds.high[axis] = points[points.size() - 1 - points.size() / 100][axis];
  }
  return bounds;
}

}  // namespace substep::render
