// A cubic lattice that fills a closed mesh, around any obstacles.

#include "scene/common_settings.hpp"
#include "scene/obstacle.hpp"
#include "scene/sources/random.hpp"
#include "scene/sources/source.hpp"

#include <substep/error.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

// In spacings, as for a loose block: enough to topple a column of grains, and too little to make two overlap.
constexpr double fill_jitter = 0.035;
constexpr double fill_clearance = 0.52;

struct MeshFillSettings : Settings {
  MeshDeclaration mesh;
  glm::dvec3 centre = to_glm(vector(
      {.key = "mesh.centre", .help = "Of the box around it", .unit = "m", .min = -1e9, .max = 1e9}, mesh.centre()));
  glm::dvec3 sides = to_glm(vector(mesh.size(Effect::restart), mesh.sides()));
  glm::dvec3 turn = to_glm(
      vector({.key = "mesh.turn", .help = "About x, then y, then z", .unit = "degrees", .min = -360.0, .max = 360.0}));
};

struct Place {
  glm::dvec3 point;
  double depth = 0.0;
};

std::vector<Place> places_inside(const Obstacle& solid, const std::vector<Obstacle>& obstacles, double spacing) {
  std::vector<Place> places;
  const glm::ivec3 counts(glm::ceil(2.0 * solid.size / spacing));
  for (glm::ivec3 at{}; at.z < counts.z;) {
    const glm::dvec3 own = (glm::dvec3(at) + 0.5) * spacing - solid.size;
    const Place place{.point = solid.centre + solid.axes * own, .depth = -solid.distance_from(own)};
    const auto clear = [&](const Obstacle& other) { return other.clear_of(place.point, fill_clearance * spacing); };
    if (place.depth > 0.0 && std::ranges::all_of(obstacles, clear)) places.push_back(place);
    if (++at.x == counts.x) at = {0, at.y + 1, at.z};
    if (at.y == counts.y) at = {0, 0, at.z + 1};
  }
  return places;
}

Particles fill_mesh(std::size_t count, const Scene& scene) {
  const auto settings = scene.parameters.as<MeshFillSettings>(MeshDeclaration{"mesh"});
  const Obstacle solid{.shape = Obstacle::Shape::mesh,
                       .centre = settings.centre,
                       .axes = glm::mat3_cast(glm::dquat(glm::radians(settings.turn))),
                       .size = settings.sides / 2.0,
                       .field = field_of(scene, "mesh", {settings.sides})};
  const std::vector<Obstacle> obstacles = obstacles_of(scene);
  double spacing = solid.field->spacing();
  std::vector<Place> places =
      solid.field->enclosed_volume() > 0.0 ? places_inside(solid, obstacles, spacing) : std::vector<Place>();
  if (places.empty()) {
    throw InputError("mesh.file has no inside to fill: its surface is open or flat, or obstacles take all of its room");
  }
  // The count rises a layer at a time, so each try goes only half of the way. What is over is then taken from nearest
  // the surface.
  spacing *= 1.02 * std::cbrt(share_of(places.size(), count));
  while ((places = places_inside(solid, obstacles, spacing)).size() < count) {
    spacing *= std::clamp(std::pow(share_of(places.size(), count), 1.0 / 6.0), 0.8, 0.997);
  }
  std::ranges::stable_sort(places, std::greater(), &Place::depth);

  Random random(scene.parameters.as<RunSettings>().seed);
  Particles particles(count);
  for (std::size_t index = 0; index < count; ++index) {
    const glm::dvec3 nudge = glm::dvec3{random.uniform(), random.uniform(), random.uniform()} - 0.5;
    particles[index] = {.position = places[index].point + fill_jitter * spacing * nudge, .mass = std::pow(spacing, 3)};
  }
  return particles;
}

}  // namespace

std::vector<ParameterSpec> mesh_source_parameters(const Mesh* mesh) {
  return parameters_of<MeshFillSettings>(MeshDeclaration{"mesh", mesh});
}

SourceKind mesh_source() {
  return {.name = "mesh", .parameters = mesh_source_parameters(nullptr), .make = fill_mesh, .masses_are_volumes = true};
}

}  // namespace substep::sim
