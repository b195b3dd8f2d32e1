#include "bounds.hpp"

#include "snapshot_reader.hpp"

#include <algorithm>
#include <vector>

namespace substep::render {

Bounds bounds_of(const Gl& gl, const Snapshot& snapshot) {
  // About 8,000 particles, in 64 runs from all over the buffer. Each run is one blocking read.
  constexpr std::size_t run = 128;
  std::vector<glm::vec3> points;
  for (std::size_t first = 0; first < snapshot.count; first += std::max(snapshot.count / 64, run)) {
    read_particles(gl, snapshot, first, std::min(run, snapshot.count - first),
                   [&](const ReadParticle& particle) { points.push_back(particle.position); });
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
