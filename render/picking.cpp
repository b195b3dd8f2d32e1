#include "picking.hpp"

#include "snapshot_reader.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

constexpr float picking_reach = 0.02F;          // In heights of the picture. A moving speck cannot be hit more closely.
constexpr std::size_t picking_run = 1U << 18U;  // Particles in each read, which bounds the memory that it takes.

}  // namespace

std::optional<std::size_t> particle_at(const Gl& gl, const Picture& picture, glm::vec2 place) {
  const View& view = picture.view;
  const bool solid = picture.look.style != Style::stars;
  std::optional<std::size_t> front;
  std::optional<std::size_t> nearest;
  float front_depth = HUGE_VALF;
  float nearest_gap = picking_reach;
  const auto consider = [&](const ReadParticle& particle) {
    const glm::vec3 seen = view.to_view * (particle.position - view.eye);
    if (seen.z <= 0.0F) return;
    const float gap = glm::distance(glm::vec2(seen) * view.focal_length / seen.z, place);
    if (gap < nearest_gap) {
      nearest_gap = gap;
      nearest = particle.index;
    }
    const float radius = particle.radius * picture.look.size;
    const float aside = gap * seen.z / view.focal_length;
    if (!solid || aside >= radius) return;
    if (const float depth = seen.z - std::sqrt(radius * radius - aside * aside); depth < front_depth) {
      front_depth = depth;
      front = particle.index;
    }
  };
  for (std::size_t first = 0; first < picture.snapshot.count; first += picking_run) {
    read_particles(gl, picture.snapshot, first, std::min(picking_run, picture.snapshot.count - first), consider);
  }
  return front ? front : nearest;
}

}  // namespace substep::render
