#pragma once

#include "core/box.hpp"
#include "core/particles.hpp"

#include <substep/opencl.hpp>

#include <optional>
#include <string>
#include <vector>

namespace substep::sim {

/// A real for each particle, in the order of the positions: one `component` in every `stride` of a buffer.
struct ParticleField {
  cl_mem buffer = nullptr;
  cl_uint stride = 1;
  cl_uint component = 0;
};

/// The choices of look.colour.
enum class Colouring { own, speed, density, pressure, species };

/// A quantity that particles can be coloured by. Its value is `low` plus `scale` times the field.
struct ColourScale {
  Colouring colouring = Colouring::speed;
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
  std::vector<ColourScale> scales;
  snapshot::Trait trait = snapshot::Trait::population;
  /// For spray: the share of a particle's surroundings that holds no water. Without it, the velocity's w is the spray.
  ParticleField emptiness;
  bool has_absent = false;  ///< Particles with no mass are not there: they wait for an emitter, or have been drained.
  double smallest_radius = 0.0;
  double largest_radius = 0.0;
  std::optional<Box> box;
  bool walled = false;  ///< The box is a tank, and not periodic.
};

}  // namespace substep::sim
