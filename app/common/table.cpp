#include "common/table.hpp"

#include "base/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

void print_cells(const Row& row, bool keys, const std::vector<std::size_t>& widths, std::FILE* out) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    fmt::print(out, fmt::runtime(column == 0 ? "  {:<{}}" : "  {:>{}}"), keys ? row[column].key : as_text(row[column]),
               widths[column]);
  }
  fmt::print(out, "\n");
  std::fflush(out);
}

}  // namespace

std::string as_text(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return printable(*text);
  const double number = std::get<double>(cell.value);
  if (!std::isfinite(number)) return "-";
  if (number == std::floor(number) && number >= 0.0 && number < 1e18)
    return with_commas(static_cast<std::uint64_t>(number));
  return std::abs(number) < 1e-4 ? fmt::format("{:.1e}", number) : brief(number);
}

nlohmann::ordered_json to_json(const Row& row) {
  auto json = nlohmann::ordered_json::object();
  for (const Cell& cell : row) std::visit([&](const auto& value) { json[cell.key] = value; }, cell.value);
  return json;
}

void print_row(const Row& row, bool keys) {
  std::vector<std::size_t> widths;
  for (const Cell& cell : row) widths.push_back(widths.empty() ? 16 : std::max<std::size_t>(cell.key.size(), 9));
  print_cells(row, keys, widths, stdout);
}

std::vector<Row> without_empty_columns(std::vector<Row> rows) {
  for (std::size_t column = rows.empty() ? 0 : rows.front().size(); column-- > 1;) {
    const auto empty = [&](const Row& row) {
      const auto* number = std::get_if<double>(&row.at(column).value);
      return number != nullptr && std::isnan(*number);
    };
    if (!std::all_of(rows.begin(), rows.end(), empty)) continue;
    for (Row& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return rows;
}

void print_table(const std::vector<Row>& rows, std::FILE* out) {
  if (rows.empty()) return;
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max({widths.at(column), row[column].key.size(), as_text(row[column]).size()});
    }
  }
  print_cells(rows.front(), true, widths, out);
  for (const Row& row : rows) print_cells(row, false, widths, out);
}

}  // namespace substep::app
