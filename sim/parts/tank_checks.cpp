#include "parts/tank_checks.hpp"

#include "base/text.hpp"
#include "scene/box_settings.hpp"
#include "scene/obstacle.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

namespace substep::sim {
namespace {

// A mesh so many times larger or smaller than the tank is most likely in other units.
constexpr double odd_mesh_ratio = 20.0;

}  // namespace

void give_equal_masses(Particles& particles, Masses masses, double density, std::string_view solver) {
  constexpr double rounding = 1e-3;  // A table may give masses to only a few digits.
  const double scale = masses == Masses::volumes ? density : 1.0;
  const double first = scale * particles[0].mass;
  for (Particle& particle : particles) {
    particle.mass *= scale;
    if (first > 0.0 && std::abs(particle.mass / first - 1.0) < rounding) continue;
    throw InputError(
        fmt::format("{} needs equal masses above 0; leave the masses out, and they follow from the spacing", solver));
  }
}

std::vector<std::string> doubts_about_room(const Particles& particles, const Scene& scene, double least_spacing) {
  std::vector<std::string> doubts;
  for (const Obstacle& obstacle : obstacles_of(scene)) {
    const auto inside = [&](const Particle& particle) { return !obstacle.clear_of(particle.position, 0.0); };
    const auto first = std::find_if(particles.begin(), particles.end(), inside);
    if (first == particles.end()) continue;
    doubts.push_back(fmt::format(
        "{0} of {1} particles start inside the obstacle '{2}', which will throw them out at high speed. The first is "
        "particle {3}, at ({4:.4g}, {5:.4g}, {6:.4g}); remove them, or set obstacles.{2}.centre elsewhere",
        with_commas(static_cast<std::uint64_t>(std::count_if(first, particles.end(), inside))),
        with_commas(particles.size()), obstacle.name,
        with_commas(static_cast<std::uint64_t>(first - particles.begin()) + 1), first->position.x, first->position.y,
        first->position.z));
  }
  if (const double spacing = typical_spacing(particles); spacing > 0.0 && spacing < least_spacing) {
    doubts.push_back(fmt::format(
        "the particles are about {:.2g} m apart, too close for the size that their masses give them, and will fly "
        "apart; check their units and the scene's density, or leave the masses out",
        spacing));
  }
  return doubts;
}

std::vector<std::string> doubts_about_meshes(const Scene& scene) {
  const std::optional<BoxSettings> tank = scene.meshes.empty() ? std::nullopt : solver_box(scene.parameters);
  if (!tank) return {};
  std::vector<std::string> doubts;
  const Box box = tank->checked();
  for (const Obstacle& obstacle : obstacles_of(scene)) {
    const double ratio = 2.0 * largest_of(obstacle.size) / largest_of(box.size());
    const bool outside =
        glm::distance(obstacle.centre, glm::clamp(obstacle.centre, box.low, box.high)) > glm::length(obstacle.size);
    if (!obstacle.field || (!outside && ratio < odd_mesh_ratio && ratio > 0.1 / odd_mesh_ratio)) continue;
    doubts.push_back(fmt::format(
        "the mesh '{0}' is {1:.4g} m across and centred at ({2:.4g}, {3:.4g}, {4:.4g}), {5} a tank {6:.4g} m across; "
        "if its file is in other units, set obstacles.{0}.size and obstacles.{0}.centre",
        obstacle.name, 2.0 * largest_of(obstacle.size), obstacle.centre.x, obstacle.centre.y, obstacle.centre.z,
        outside ? "outside" : "for", largest_of(box.size())));
  }
  return doubts;
}

}  // namespace substep::sim
