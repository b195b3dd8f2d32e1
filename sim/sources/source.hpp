#pragma once

#include "particles/particles.hpp"
#include "scene/parameters.hpp"

namespace substep::sim {

/// A way to make particles from a scene's parameters. The same count and parameters always give the same particles.
struct SourceKind {
  std::string name;
  std::vector<ParameterSpec> parameters;
  Particles (*make)(std::size_t count, const Parameters& parameters) = nullptr;
};

/// A Plummer sphere in Henon units: mass 1 and, with G = 1, energy -1/4.
[[nodiscard]] SourceKind plummer_source();
/// An exponential disc of mass 1 and scale length 1 with spiral arms, in a bulge and a halo.
[[nodiscard]] SourceKind galaxy_source();

}  // namespace substep::sim
