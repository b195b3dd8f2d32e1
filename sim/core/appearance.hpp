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

/// The plane of a field that a snapshot holds.
struct DrawnField {
  std::string label;
  std::size_t width = 1;
  std::size_t height = 1;
  bool is_colour = false;  ///< Its cells hold red, green and blue. Otherwise they hold a place along look.map.
  double low = 0.0;        ///< The value at the map's start...
  double high = 1.0;       ///< ...and at its end.
  /// The plane fills it in x and y, with its first row at the lowest y. It is seen along z, with y running down.
  Box box;
  double z = 0.0;  ///< Of the plane.
  bool wraps = false;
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
  /// The names of arrays in the store, in the order of the ids. Each is empty if there is none.
  std::string colour_array;  ///< Three or four floats or reals: red, green and blue as a display takes them, 0 to 1.
  std::string size_array;    ///< A float or a real: a multiple of the usual size. At 0 or less the particle is hidden.
  bool shows_velocity = false;  ///< Particles are drawn as darts or streaks.
  std::optional<DrawnField> field;
  bool shows_particles = true;  ///< A scene with a field may hide them, or have none.
  bool reads_mouse = false;     ///< A kernel does, and the right button is then its alone.
};

}  // namespace substep::sim
