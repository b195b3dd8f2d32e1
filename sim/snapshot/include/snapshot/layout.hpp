#pragma once

// What a snapshot holds: all that render/ knows of sim/. kernels/common/snapshot.cl writes it, and
// assets/shaders/common/snapshot.glsl reads it.
//
// A particle is two 32-bit words. Each coordinate is u = d / (|d| + 1), where d is its offset from the frame's centre
// in frame radii, stored in 18 bits as (u + 1) * 2^17. That holds any position, finely where the scene is:
// 8e-6 radii at the centre, and 3e-5 at one radius.
//
//   word 0   bits 0-17 x   bits 18-31 the low 14 bits of z
//   word 1   bits 0-17 y   bits 18-21 the high 4 bits of z   bits 22-27 tone   bits 28-31 trait
//
// Two words of zeros are a particle that is absent.
//
// A scene with true colours, sizes, darts or streaks has two more words for each particle, after those of all the
// particles: its extras. assets/shaders/common/extras.glsl reads them.
//
//   word 0   bits 0-23 red, green and blue, as a display takes them   bits 24-31 128 * sqrt(speed / top speed)
//   word 1   bits 0-10 and 11-21 its heading, on an unfolded octahedron   bits 22-31 512 + 64 * log2(size)
//
// A field that is drawn comes last, with a word for each cell, row by row. The word is a float from 0 to 1 along the
// colour map, or red, green and blue with red in the low byte. Particles over a field are packed with a z of 0.

#include <cstddef>
#include <cstdint>

namespace substep::snapshot {

inline constexpr std::size_t bytes_per_particle = 8;
inline constexpr std::size_t bytes_per_cell = 4;

/// The particles' part of a snapshot.
struct Layout {
  std::size_t count = 0;
  bool has_extras = false;

  [[nodiscard]] constexpr std::size_t bytes() const { return count * bytes_per_particle * (has_extras ? 2 : 1); }
  friend bool operator==(const Layout&, const Layout&) = default;
};

inline constexpr std::size_t tones = 64;
inline constexpr std::size_t traits = 16;

/// What the traits in a solver's snapshots say.
enum class Trait {
  population,
  radius,  ///< From the smallest particle's to the largest's.
  spray,   ///< From solid water to a lone, fast drop.
};

enum class Population : std::uint16_t { star, nebula, halo, dust, bright, faint };

/// How a particle is drawn. It never changes during a run.
class Look {
 public:
  /// `tone` runs from 0 to 1 along the palette: for stars, from red to blue.
  constexpr explicit Look(Population population = Population::star, double tone = 0.5)
      : bits_(static_cast<std::uint16_t>(static_cast<unsigned>(population) << 8U |
                                         static_cast<unsigned>(tone * 255.0))) {}

  [[nodiscard]] constexpr Population population() const { return static_cast<Population>(bits_ >> 8U); }

 private:
  std::uint16_t bits_;
};

}  // namespace substep::snapshot
