#include "parts/inertia.hpp"

#include "core/arithmetic.hpp"

#include <substep/error.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

// Along each axis of the box around a body. The volume is exact for a box, and within 0.3% for a sphere.
constexpr int volume_samples = 40;
// Candidates for the points of contact, along each axis. It is odd, so that the middles of faces are among them.
constexpr int surface_samples = 13;

glm::dvec3 lattice_place(int index, int samples) {
  const glm::ivec3 place(index % samples, index / samples % samples, index / samples / samples);
  return place;
}

glm::dvec3 nearest_on_surface(const Obstacle& body, glm::dvec3 point) {
  const double nudge = 1e-4 * largest_of(body.reach());
  for (int attempt = 0; attempt < 4; ++attempt) {
    glm::dvec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
      const glm::dvec3 step = nudge * glm::dmat3(1.0)[axis];
      slope[axis] = body.distance_from(point + step) - body.distance_from(point - step);
    }
    if (glm::length(slope) > 0.0) point -= glm::normalize(slope) * body.distance_from(point);
  }
  return point;
}

// First those nearest the corners of the box around it, and then each as far as can be from those before.
std::vector<glm::dvec3> spread_points(const Obstacle& body, std::size_t count) {
  std::vector<glm::dvec3> chosen;
  std::vector<std::pair<double, glm::dvec3>> candidates;
  for (int index = 0; index < surface_samples * surface_samples * surface_samples; ++index) {
    const glm::dvec3 place = lattice_place(index, surface_samples) * (2.0 / (surface_samples - 1)) - 1.0;
    if (largest_of(glm::abs(place)) < 0.999) continue;
    const glm::dvec3 point = nearest_on_surface(body, place * body.reach());
    candidates.emplace_back(HUGE_VAL, point);
    if (std::abs(product_of(place)) > 0.999) chosen.push_back(point);
  }
  for (std::size_t counted = 0; chosen.size() < count;) {
    for (; counted < chosen.size(); ++counted) {
      for (auto& [gap, point] : candidates) gap = std::min(gap, glm::distance(point, chosen[counted]));
    }
    chosen.push_back(std::ranges::max(candidates, {}, &std::pair<double, glm::dvec3>::first).second);
  }
  return chosen;
}

}  // namespace

Inertia inertia_of(const Obstacle& body, double density, std::size_t most_points) {
  const glm::dvec3 pitch = 2.0 * body.reach() / double{volume_samples};
  const double sample_mass = density * product_of(pitch);
  Inertia inertia;
  glm::dmat3 spread(0.0);
  for (int index = 0; index < volume_samples * volume_samples * volume_samples; ++index) {
    const glm::dvec3 point = (lattice_place(index, volume_samples) + 0.5) * pitch - body.reach();
    // A mesh's samples do not line up with its faces, so one that the surface passes through counts in part.
    const double distance = body.distance_from(point);
    const double share =
        body.field ? std::clamp(0.5 - distance / std::cbrt(product_of(pitch)), 0.0, 1.0) : (distance < 0.0 ? 1.0 : 0.0);
    inertia.mass += share * sample_mass;
    inertia.centre += share * sample_mass * point;
    spread += share * sample_mass * glm::outerProduct(point, point);
  }
  if (inertia.mass <= 0.0) throw InputError("obstacles." + body.name + " has no volume, so it cannot be a free body");
  inertia.centre /= inertia.mass;
  spread -= inertia.mass * glm::outerProduct(inertia.centre, inertia.centre);
  for (int axis = 0; axis < 3; ++axis) spread[axis][axis] += inertia.mass * pitch[axis] * pitch[axis] / 12.0;
  inertia.tensor = glm::dmat3(spread[0][0] + spread[1][1] + spread[2][2]) - spread;

  if (body.shape == Obstacle::Shape::sphere) {
    inertia.points.emplace_back(0.0, 0.0, 0.0, body.size.x);
  } else {
    for (const glm::dvec3 point : spread_points(body, most_points))
      inertia.points.emplace_back(point - inertia.centre, 0.0);
  }
  return inertia;
}

}  // namespace substep::sim
