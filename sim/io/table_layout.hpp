#pragma once

// Finds where a text table starts and what its columns are: from its header, from --columns, or else by a guess.

#include "io/text_formats.hpp"

namespace substep::sim {

struct TableLayout {
  /// A line that holds only a whole number, above the first particle.
  struct Count {
    std::uint64_t value = 0;
    std::ptrdiff_t line = 0;
  };

  char separator = ',';
  ColumnMap map;
  std::string format;       ///< As ParticleFile has it.
  std::string_view header;  ///< Empty if the table has none.
  std::optional<Count> count;
  bool indexed = false;  ///< Its columns have no names, and the first numbers the rows.
  bool guessed = false;
  bool is_pts = false;
  std::vector<std::string> warnings;
};

/// Takes the rows before the first particle. Throws InputError if there is no table, or its columns cannot be told.
[[nodiscard]] TableLayout find_table_layout(Rows& rows, const NamedColumns& named, TableName name);

/// Whether the row just taken is the header of a table that follows it.
[[nodiscard]] bool is_table_header(const Rows& rows);

/// Sets the layout's map and format for `columns` unnamed ones. `rows` are the particles'.
void guess_columns(TableLayout& layout, Rows rows, std::size_t columns, TableName name);

}  // namespace substep::sim
