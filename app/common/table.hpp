#pragma once

// Rows of named figures, which are printed as a table or as JSON.

#include <nlohmann/json_fwd.hpp>

#include <cstdio>
#include <string>
#include <variant>
#include <vector>

namespace substep::app {

struct Cell {
  std::string key;
  std::variant<double, std::string> value;  ///< NaN where it is unknown.
};
/// The first cell names the row.
using Row = std::vector<Cell>;

[[nodiscard]] std::string as_text(const Cell& cell);
[[nodiscard]] nlohmann::ordered_json to_json(const Row& row);
/// Prints its values, or its keys, in columns that line up from one row to the next.
void print_row(const Row& row, bool keys);
/// Prints rows with the same keys under those keys, each column as wide as it needs.
void print_table(const std::vector<Row>& rows, std::FILE* out = stdout);
/// Leaves out the columns that are unknown in every row.
[[nodiscard]] std::vector<Row> without_empty_columns(std::vector<Row> rows);

}  // namespace substep::app
