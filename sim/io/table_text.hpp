#pragma once

// Cuts text tables into rows, cells and numbers, as spreadsheets and scripts write them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

/// As a separator, this stands for any run of spaces and tabs.
inline constexpr char white_space = ' ';

using Cells = std::vector<std::string_view>;

/// Removes the next row from the front of `text`, and returns it. A quoted cell may span lines.
[[nodiscard]] std::string_view take_row(std::string_view& text);

/// A place among the rows of a text. A copy looks ahead without moving the original.
class Rows {
 public:
  explicit Rows(std::string_view text) : text_(text), rest_(text), row_(text.substr(0, 0)) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  /// Takes the next row. At the end it is empty.
  std::string_view next() { return done() ? rest_ : row_ = take_row(rest_); }
  /// Takes the next row that is not blank. At the end it is empty.
  std::string_view next_filled();
  /// The last that was taken.
  [[nodiscard]] std::string_view current() const { return row_; }
  /// Its number, which takes a pass over the text to find.
  [[nodiscard]] std::ptrdiff_t line() const;
  /// Makes line() that of `cell`, a part of the text, for a message about it.
  void go_back_to(std::string_view cell) { row_ = cell; }

 private:
  std::string_view text_;
  std::string_view rest_;
  std::string_view row_;
};

/// Splits a row into `cells`, trimmed and unquoted. Empty cells at the end are dropped. `written`, unless it is null,
/// gets every cell as the row has it.
void split_row(std::string_view row, char separator, Cells& cells, Cells* written = nullptr);
/// Without the white space and the quotes around it.
[[nodiscard]] std::string_view bare_cell(std::string_view cell);

/// Text as one cell of a table with any separator. What a spreadsheet would take for a formula gets ' in front.
[[nodiscard]] std::string cell_of_text(std::string_view text);
/// The reverse, from a cell as it was written. Spaces inside double quotes are kept.
[[nodiscard]] std::string text_of_cell(std::string_view written);

/// Whether it starts with #, % or //.
[[nodiscard]] bool is_comment(std::string_view row);
/// Such as #DIV/0!, #N/A or ###, which start as comments do.
[[nodiscard]] bool is_spreadsheet_error(std::string_view cell);
[[nodiscard]] bool is_number(std::string_view cell);
/// The whole number that is all there is on `row`, apart from the empty cells that a spreadsheet pads it with.
[[nodiscard]] std::optional<std::uint64_t> lone_count(std::string_view row);

/// Reads numbers with either decimal mark, and refuses a file that uses both, where 1,234 could be either.
class NumberReader {
 public:
  /// Empty if `cell` is not a number. Throws InputError if its decimal mark contradicts an earlier cell's.
  [[nodiscard]] std::optional<double> read(std::string_view cell);

  /// The first cell that was read with a decimal mark, if all such cells were like 1,234 and so may be whole numbers.
  /// It is a view of the text that was read.
  [[nodiscard]] std::optional<std::string_view> could_be_thousands() const;
  [[nodiscard]] bool has_read_whole_numbers() const { return whole_numbers_; }

 private:
  char decimal_mark_ = 0;  ///< 0 until a number has shown one.
  std::string_view first_marked_;
  bool mark_is_certain_ = false;
  bool whole_numbers_ = false;
};

}  // namespace substep::sim
