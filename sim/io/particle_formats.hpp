#pragma once

// The readers of particle files, as docs/formats.md describes them. Their errors are InputErrors that start with
// `origin`, the name of the file, and then the line or the byte.

#include "core/carried_columns.hpp"
#include "core/particles.hpp"
#include "io/column_collector.hpp"
#include "io/column_map.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace substep::sim {

struct ParticleFile {
  Particles particles;
  bool has_masses = true;  ///< If not, the particles share a total mass of 1.
  std::string format;      ///< Such as "a LAMMPS dump".
  std::string part;        ///< Such as "frame 1 of 20". Empty if the file has only one.
  std::string columns;     ///< Which became what, and which were kept.
  CarriedColumns carried;
  std::vector<std::string> warnings;  ///< What was guessed, or can be read two ways.

  /// How it was read, in one line for the user.
  [[nodiscard]] std::string describe(const std::string& origin) const;
};

using FieldValues = std::array<double, field_count>;

/// Throws InputError, naming the field, unless the values are finite and the mass is not negative.
[[nodiscard]] Particle particle_from(const FieldValues& values);
/// Once the particles are read: takes the other columns, notes what became of each, and shares out a mass of 1 if `map`
/// has none.
void record_columns(ParticleFile& file, const ColumnMap& map, CollectedColumns collected);
/// Throws InputError if `count` is more than `most_particles`.
void check_particle_count(std::uint64_t count);

/// Any of the text formats but PLY. `columns` is the text of --columns, which replaces the file's names or a guess.
[[nodiscard]] ParticleFile parse_text(std::string_view text, const std::string& origin, std::string_view columns = {});
/// `corners`, unless it is null, gets the indices of three vertices for each triangle of the faces, and no columns are
/// carried.
[[nodiscard]] ParticleFile parse_ply(std::string_view bytes, const std::string& origin,
                                     std::vector<std::uint32_t>* corners = nullptr);
[[nodiscard]] bool looks_like_tipsy(std::string_view bytes);
[[nodiscard]] ParticleFile parse_tipsy(std::string_view bytes, const std::string& origin);

}  // namespace substep::sim
