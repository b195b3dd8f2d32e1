#pragma once

// The readers behind parse_text(). Each takes rows from the start of the file, and leaves them at the line that an
// error is about. `named` is from --columns.

#include "io/particle_formats.hpp"
#include "io/table_text.hpp"

namespace substep::sim {

using NamedColumns = std::optional<ColumnMap>;

[[nodiscard]] bool looks_like_lammps_dump(Rows rows);
[[nodiscard]] ParticleFile read_lammps_dump(Rows& rows, const NamedColumns& named);

[[nodiscard]] bool looks_like_xyz(Rows rows);
[[nodiscard]] ParticleFile read_xyz(Rows& rows, const NamedColumns& named);

[[nodiscard]] bool looks_like_pcd(Rows rows);
[[nodiscard]] ParticleFile read_pcd(Rows& rows, const NamedColumns& named);

/// A scanner's PTS file has no header, so only its name tells it from other tables.
enum class TableName { other, pts };
[[nodiscard]] ParticleFile read_table(Rows& rows, const NamedColumns& named, TableName name);

// What they share.

/// Throws InputError, naming the field, if a cell that `map` uses is missing or is not a finite number.
[[nodiscard]] Particle particle_in(const Cells& cells, const ColumnMap& map, NumberReader& numbers);
/// Reads `count` rows of cells with spaces between, and records their columns. Throws InputError if the file or the
/// frame ends before that.
[[nodiscard]] ParticleFile read_counted_rows(Rows& rows, std::uint64_t count, ColumnCollector columns,
                                             std::string format);
/// `named` if there is one, and otherwise `own`. Throws InputError if that cannot be used.
[[nodiscard]] ColumnMap choose_columns(const NamedColumns& named, const ColumnMap& own);

/// Of a name that a header repeats for thousands of columns.
inline constexpr std::size_t longest_column_name = 256;

inline constexpr std::string_view advice_on_columns =
    "name each column in order with --columns, from x, y, z, vx, vy, vz, mass, red, green, blue and skip";

}  // namespace substep::sim
