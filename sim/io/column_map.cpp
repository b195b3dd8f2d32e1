#include "io/column_map.hpp"

#include "base/text.hpp"
#include "io/table_text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace substep::sim {
namespace {

// Of the columns that no field takes. More would bury the rest of the line.
constexpr std::size_t most_columns_listed = 12;

std::string label_of(const ColumnMap& map, std::size_t column) {
  const std::string& label = map.labels.at(column);
  if (!map.numbered) return label.empty() ? fmt::format("column {}", column + 1) : excerpt(label);
  // A name that was meant for a field, and misspelt, should catch the eye.
  const bool stray = !map.uses(column) && !label.empty() && label != "skip";
  return stray ? fmt::format("{} ({})", column + 1, excerpt(label)) : std::to_string(column + 1);
}

std::string list_of(const ColumnMap& map, const std::vector<std::size_t>& columns) {
  std::vector<std::string> labels;
  for (const std::size_t column : columns) {
    if (labels.size() < most_columns_listed) labels.push_back(label_of(map, column));
  }
  std::string list = join(labels);
  if (labels.size() < columns.size()) list += fmt::format(" and {} more", with_commas(columns.size() - labels.size()));
  return map.numbered ? (columns.size() == 1 ? "column " : "columns ") + list : list;
}

std::string source_of(const ColumnMap& map, const char* quantity, std::size_t first_field, std::size_t fields) {
  std::vector<std::size_t> columns;
  std::vector<std::string_view> absent;
  for (std::size_t field = first_field; field < first_field + fields; ++field) {
    const std::optional<std::size_t> column = map.columns.at(field);
    column ? columns.push_back(*column) : absent.push_back(field_names.at(field));
  }
  if (columns.empty()) return fmt::format("no {}", quantity);
  return fmt::format("{} from {}{}", quantity, list_of(map, columns),
                     absent.empty() ? "" : fmt::format(", with {} = 0", join(absent, " = ")));
}

std::vector<std::size_t> unused_columns(const ColumnMap& map) {
  std::vector<std::size_t> unused;
  for (std::size_t column = 0; column < map.width(); ++column) {
    if (!map.uses(column)) unused.push_back(column);
  }
  return unused;
}

std::vector<std::size_t> unused_columns_with(const ColumnMap& map, std::initializer_list<std::string_view> parts) {
  std::vector<std::size_t> found = unused_columns(map);
  std::erase_if(found, [&](std::size_t column) {
    const std::string name = bare_name(map.labels[column]);
    return std::none_of(parts.begin(), parts.end(), [&](auto part) { return name.find(part) != std::string::npos; });
  });
  return found;
}

std::string offer(ColumnMap map, const char* quantity, std::size_t first_field,
                  const std::vector<std::size_t>& columns) {
  const std::string labels = list_of(map, columns);
  for (std::size_t index = 0; index < columns.size(); ++index) map.columns.at(first_field + index) = columns[index];
  return fmt::format("{} was not taken as {}; if it is that, use --columns {}", labels, quantity, map.as_option());
}

}  // namespace

bool ColumnMap::uses(std::size_t column) const {
  return std::find(columns.begin(), columns.end(), column) != columns.end();
}

std::size_t ColumnMap::axes(Field vector) const {
  const auto* const first = &columns.at(vector);
  return static_cast<std::size_t>(std::count_if(first, first + 3, [](auto column) { return column.has_value(); }));
}

std::string ColumnMap::as_option() const {
  std::vector<std::string_view> names(width(), "skip");
  for (std::size_t field = 0; field < field_count; ++field) {
    if (const std::optional<std::size_t> column = columns.at(field)) names.at(*column) = field_names.at(field);
  }
  return join(names, ",");
}

std::string ColumnMap::name_of(std::size_t column) const {
  const std::string& label = labels.at(column);
  if (!label.empty() && !(numbered && label == "skip")) return label;
  if (column < own_labels.size() && !own_labels[column].empty()) return own_labels[column];
  return fmt::format("column_{}", column + 1);
}

std::string ColumnMap::describe(const std::vector<ColumnUse>& column_uses) const {
  std::vector<std::string> parts{source_of(*this, "position", x_field, 3), source_of(*this, "velocity", vx_field, 3),
                                 source_of(*this, "mass", mass_field, 1)};
  for (const auto& [use, lead] : {std::pair(ColumnUse::colour, "colour from "),
                                  {ColumnUse::numbers, "kept: "},
                                  {ColumnUse::text, "kept as text: "},
                                  {ColumnUse::none, "not used: "}}) {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < width(); ++column) {
      if (column_uses.at(column) == use) found.push_back(column);
    }
    // Red comes first, wherever the file has it.
    if (use == ColumnUse::colour && found.size() == 3)
      found = {*columns[red_field], *columns[red_field + 1], *columns[red_field + 2]};
    if (!found.empty()) parts.push_back(lead + list_of(*this, found));
  }
  return join(parts, "; ");
}

std::vector<std::string> ColumnMap::doubts() const {
  std::vector<std::string> doubts;
  if (numbered) return doubts;
  // An axis with no column of its own, where the one that would be next in order is not used.
  for (const std::size_t field : {x_field + 1, x_field + 2, vx_field + 1, vx_field + 2}) {
    const std::optional<std::size_t> before = columns.at(field - 1);
    const bool flat = field == vx_field + 2 && !columns[x_field + 2];
    if (columns.at(field) || flat || !before || *before + 1 == width() || uses(*before + 1)) continue;
    doubts.push_back(offer(*this, field_names.at(field).data(), field, {*before + 1}));
  }
  if (axes(vx_field) > axes(x_field))
    doubts.emplace_back("the velocity has three axes and the position only two; a column may be missing");
  const std::vector<std::size_t> speeds = unused_columns_with(*this, {"vel", "speed"});
  if (axes(vx_field) == 0 && speeds.size() == axes(x_field))
    doubts.push_back(offer(*this, "the velocity", vx_field, speeds));
  const std::vector<std::size_t> masses = unused_columns_with(*this, {"mass", "weight"});
  if (!columns[mass_field] && !masses.empty()) doubts.push_back(offer(*this, "the mass", mass_field, {masses.front()}));
  if (const auto x = columns[x_field]; x && bare_name(labels[*x]) == "px") {
    doubts.emplace_back("px, py and pz can be momenta too, so taking them as the position is a guess; see --columns");
  }
  return doubts;
}

void ColumnMap::check() const {
  if (conflict) throw InputError(*conflict);
  for (const Field vector : {x_field, vx_field}) {
    if (axes(vector) == 0 && vector == vx_field) continue;
    if (axes(vector) >= 2 && columns.at(vector)) continue;
    throw InputError(fmt::format("no column is named {}", field_names.at(columns.at(vector) ? vector + 1 : vector)));
  }
}

std::optional<ColumnMap> columns_from_option(std::string_view names) {
  if (names.empty()) return std::nullopt;
  Cells cells;
  split_row(names, ',', cells);
  ColumnMap map = map_columns({cells.begin(), cells.end()});
  map.numbered = true;
  try {
    if (map.axes(x_field) < 2) throw InputError("x and y must be among them, as in x,y,z,vx,vy,vz or x,y,skip,mass");
    map.check();
  } catch (const InputError& error) {
    throw InputError(fmt::format("the columns cannot be '{}': {}", excerpt(names), error.what()));
  }
  return map;
}

}  // namespace substep::sim
