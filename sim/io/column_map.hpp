#pragma once

// Which column of a file stands for what, from the names that the file or the user gives them.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// What a column or a property can stand for, as an index into `field_names`. A vector is named by its first field.
enum Field : std::size_t { x_field, vx_field = 3, mass_field = 6, red_field, field_count = 10 };
inline constexpr std::array<std::string_view, field_count> field_names{"x",  "y",    "z",   "vx",    "vy",
                                                                       "vz", "mass", "red", "green", "blue"};

inline constexpr double white_in_8_bits = 255.0;
inline constexpr double white_in_16_bits = 65'535.0;

/// What became of a column. A `field` is a position, a velocity or a mass, and `numbers` and `text` are carried.
enum class ColumnUse { field, colour, numbers, text, none };

struct ColumnMap {
  std::vector<std::string> labels;                              ///< One for each column.
  std::array<std::optional<std::size_t>, field_count> columns;  ///< The column of each field, if any.
  std::optional<std::string> conflict;                          ///< Two columns have one name. The first was taken.
  bool numbered = false;                ///< The labels are not the file's, so columns are spoken of by number.
  std::vector<std::string> own_labels;  ///< The file's, where --columns has replaced them.

  [[nodiscard]] std::size_t width() const { return labels.size(); }
  [[nodiscard]] bool uses(std::size_t column) const;
  /// How many of a vector's three fields have a column.
  [[nodiscard]] std::size_t axes(Field vector) const;
  /// As --columns would say it: "skip,x,y,z".
  [[nodiscard]] std::string as_option() const;
  /// The name that a column is carried under.
  [[nodiscard]] std::string name_of(std::size_t column) const;
  /// "position from x, y, z; no velocity; mass from m; kept: id"
  [[nodiscard]] std::string describe(const std::vector<ColumnUse>& column_uses) const;
  /// Warnings about columns whose names suggest that they were meant to be used, or that can mean two things.
  [[nodiscard]] std::vector<std::string> doubts() const;
  /// Throws InputError if there is a conflict, or a vector has only one axis.
  void check() const;
};

/// In a table, u, v and w are a velocity. In a mesh's file they are a place in a texture.
enum class Uvw { velocity, texture };

/// Finds the fields among `labels`, in any of the spellings that docs/formats.md lists.
[[nodiscard]] ColumnMap map_columns(std::vector<std::string> labels, Uvw uvw = Uvw::velocity);
/// From the text of --columns. Empty if that is. Throws InputError unless it names a position.
[[nodiscard]] std::optional<ColumnMap> columns_from_option(std::string_view names);

/// Only the letters and digits before any bracket, in lower case: "Vel. X (m/s)" gives "velx".
[[nodiscard]] std::string bare_name(std::string_view label);

}  // namespace substep::sim
