#pragma once

// The readers of particle files, as docs/formats.md describes them. Their errors are InputErrors that start with
// `origin`, the name of the file, and then the line or the byte.

#include "core/particles.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace substep::sim {

struct ParticleFile {
  Particles particles;
  bool has_masses = true;  ///< If not, the particles share a total mass of 1.
  std::string assumption;  ///< What was guessed, for the user to know.
};

/// What a column or a property can stand for, as an index into `field_names`. A vector is named by its first field.
enum Field : std::size_t { x_field, vx_field = 3, mass_field = 6, red_field, field_count = 10 };
inline constexpr std::array<std::string_view, field_count> field_names{"x",  "y",    "z",   "vx",    "vy",
                                                                       "vz", "mass", "red", "green", "blue"};
using FieldValues = std::array<double, field_count>;

/// "Velocity X (km/s)", "vel_x" and "# VX" all name the field vx.
[[nodiscard]] std::optional<std::size_t> field_named(std::string_view label);
/// Throws InputError, naming the field, unless the values are finite and the mass is not negative.
[[nodiscard]] Particle particle_from(const FieldValues& values);
/// For a file without masses: gives the particles equal ones that add up to 1.
void share_unit_mass(ParticleFile& file);
/// Throws InputError if `count` is more than `most_particles`.
void check_particle_count(std::uint64_t count);

/// `columns` names the columns, with commas between, in place of a header or a guess.
[[nodiscard]] ParticleFile parse_table(std::string_view text, const std::string& origin, std::string_view columns = {});
[[nodiscard]] ParticleFile parse_ply(std::string_view bytes, const std::string& origin);
[[nodiscard]] bool looks_like_tipsy(std::string_view bytes);
[[nodiscard]] ParticleFile parse_tipsy(std::string_view bytes, const std::string& origin);

}  // namespace substep::sim
