#pragma once

// Cuts text tables into rows, cells and numbers, as spreadsheets and scripts write them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// As a separator, this stands for any run of spaces and tabs.
inline constexpr char white_space = ' ';

/// Removes the next row from the front of `text`, and returns it. A quoted cell may span lines.
[[nodiscard]] std::string_view take_row(std::string_view& text);

/// Splits a row into `cells`, trimmed and unquoted. Empty cells at the end are dropped.
void split_row(std::string_view row, char separator, std::vector<std::string_view>& cells);

/// Reads numbers with either decimal mark, and refuses a file that uses both, where 1,234 could be either.
class NumberReader {
 public:
  /// Empty if `cell` is not a number. Throws InputError if its decimal mark contradicts an earlier cell's.
  [[nodiscard]] std::optional<double> read(std::string_view cell);

 private:
  char decimal_mark_ = 0;  ///< 0 until a number has shown one.
};

}  // namespace substep::sim
