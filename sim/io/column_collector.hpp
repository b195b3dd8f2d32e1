#pragma once

// Gathers what a particle file holds beyond positions, velocities and masses, as its rows are read.

#include "core/carried_columns.hpp"
#include "io/column_map.hpp"
#include "io/table_text.hpp"

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

struct CollectedColumns {
  CarriedColumns carried;
  std::vector<ColumnUse> uses;  ///< For each of the file's columns.
  std::vector<std::string> warnings;
};

/// How red, green and blue lie in the 32 bits of one number, as a PCD file has them.
enum class PackedColour { in_a_float, in_an_integer };

/// A column is given either cells or numbers, one for each particle. Cells are views of the file, which must outlive
/// it.
class ColumnCollector {
 public:
  explicit ColumnCollector(ColumnMap map);

  [[nodiscard]] const ColumnMap& map() const { return map_; }
  /// Whether it is a colour's, or one that no field takes.
  [[nodiscard]] bool wants(std::size_t column) const { return wanted_.at(column); }

  /// `row` is as split_row() gives it in `written`.
  void add_row(const Cells& row);
  void add_cell(std::size_t column, std::string_view cell) { columns_.at(column).cells.push_back(cell); }
  /// For a cell that is not in the file as text.
  void add_copy(std::size_t column, std::string cell) { add_cell(column, copies_.emplace_back(std::move(cell))); }
  void add_number(std::size_t column, double number) { columns_.at(column).numbers.push_back(number); }

  /// The file says which value is white. Otherwise the values tell.
  void set_white(double white) { white_ = white; }
  void set_packed_colour(std::size_t column, PackedColour packing) { packed_ = {column, packing}; }

  /// `numbers` has read the file's other cells, and so may know its decimal mark.
  [[nodiscard]] CollectedColumns finish(const NumberReader& numbers = {}, char separator = white_space);

 private:
  struct Gathered {
    Cells cells;
    std::vector<double> numbers;
  };
  struct Packed {
    std::size_t column = 0;
    PackedColour packing = PackedColour::in_a_float;
  };

  void take_colours(std::vector<CarriedColumn>& columns, CollectedColumns& collected) const;
  void take_packed_colours(std::vector<CarriedColumn>& columns, CollectedColumns& collected) const;

  ColumnMap map_;
  std::vector<bool> wanted_;
  std::vector<Gathered> columns_;
  std::size_t blanks_ = 0;          ///< The cells that short rows lacked.
  std::deque<std::string> copies_;  ///< Not a vector, since views of them must stay valid as it grows.
  std::optional<double> white_;
  std::optional<Packed> packed_;
};

}  // namespace substep::sim
