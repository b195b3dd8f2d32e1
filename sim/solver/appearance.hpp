#pragma once

#include "grid/box.hpp"
#include "solver/particle_store.hpp"

namespace substep::sim {

/// A real for each particle, in the order of the positions: one `component` in every `stride` of a buffer.
struct ParticleField {
  const cl::Buffer* buffer = nullptr;
  cl_uint stride = 1;
  cl_uint component = 0;
};

/// Something that particles can be coloured by. Its value is `low` plus `scale` times the field.
struct Gauge {
  std::string word;  ///< Of look.colour.
  std::string label;
  std::string unit;
  ParticleField field;
  double scale = 1.0;
  double low = 0.0;
  double span = 1.0;  ///< Of the values that the colours cover. For species, their count.
};

/// What a solver says of how to draw its particles. Lengths are the scene's.
struct Appearance {
  Extent frame;  ///< What the snapshot's coordinates are relative to.
  std::vector<Gauge> gauges;
  snapshot::Trait trait = snapshot::Trait::population;
  ParticleField emptiness;  ///< For spray: the share of a particle's surroundings that holds no water.
  double smallest_radius = 0.0;
  double largest_radius = 0.0;
  std::optional<Box> box;
  bool walled = false;  ///< The box is a tank, and not periodic.

  /// The one that look.colour names, with its span scaled by look.range. Empty for the particles' own colours.
  /// Throws InputError if there is none.
  [[nodiscard]] std::optional<Gauge> chosen_gauge(const Parameters& parameters) const;
};

/// That of any particles: coloured by speed, and of a size that suits their count.
[[nodiscard]] Appearance plain_appearance(const Placement& placement, const Parameters& parameters);

}  // namespace substep::sim
