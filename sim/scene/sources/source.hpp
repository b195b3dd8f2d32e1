#pragma once

#include "core/particles.hpp"

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// A way to make particles from a scene's parameters. The same count and parameters always give the same particles.
struct SourceKind {
  std::string name;
  std::vector<ParameterSpec> parameters;
  Particles (*make)(std::size_t count, const Scene& scene) = nullptr;
  /// If set, a count that follows from its parameters, in place of one that suits the device.
  std::optional<std::size_t> (*own_count)(const Scene& scene) = nullptr;
  bool masses_are_volumes = false;
};

/// Throws InputError for an unknown name.
[[nodiscard]] const SourceKind& find_source(const std::string& name);

[[nodiscard]] SourceKind block_source();
[[nodiscard]] SourceKind collision_source();
/// Its parameters are declared again as a scene is read, with defaults from the mesh.
[[nodiscard]] SourceKind mesh_source();
// These three are at random, with a total mass of 1.
[[nodiscard]] SourceKind box_source();
[[nodiscard]] SourceKind ball_source();
[[nodiscard]] SourceKind cube_source();
/// A Plummer sphere in Henon units: mass 1 and, with G = 1, energy -1/4.
[[nodiscard]] SourceKind plummer_source();
/// An exponential disc of mass 1 and scale length 1 with spiral arms, in a bulge and a halo.
[[nodiscard]] SourceKind galaxy_source();

}  // namespace substep::sim
