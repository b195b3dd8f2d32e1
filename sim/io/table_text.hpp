#pragma once

// The lexical level of text tables, as spreadsheets and scripts write them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// Stands for runs of spaces and tabs.
inline constexpr char white_space = ' ';

/// Takes the next row off `text`. A quoted cell may span lines.
[[nodiscard]] std::string_view take_row(std::string_view& text);

/// Splits a row into `cells`, trimmed and unquoted. Empty cells at the end are dropped.
void split_row(std::string_view row, char separator, std::vector<std::string_view>& cells);

/// Reads numbers with either decimal mark, and insists that one file keeps to one.
class NumberReader {
 public:
  /// Empty if `cell` is not a number. Throws InputError if its decimal mark contradicts an earlier cell's.
  [[nodiscard]] std::optional<double> read(std::string_view cell);

 private:
  char mark_ = 0;
};

}  // namespace substep::sim
