#include "io/table_layout.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace substep::sim {
namespace {

// Rows of titles and comments before the table. More than tools write, yet a file that is no table is refused quickly.
constexpr std::size_t longest_preamble = 200;
// A longer row is not looked at as a header, which keeps a file with no line ends quick to refuse.
constexpr std::size_t longest_header_row = 1U << 18U;
// In the order tried. Semicolons and tabs come before commas, which in such files may be decimal marks.
constexpr std::array<char, 5> separators{';', '\t', ',', '|', white_space};

Cells cells_of(std::string_view row, char separator) {
  Cells cells;
  split_row(row, separator, cells);
  return cells;
}

bool has_number(const Cells& cells) {
  return std::any_of(cells.begin(), cells.end(), is_number);
}

// The separator under which `row` is at least `fewest` numbers and nothing else.
std::optional<char> separator_of_numbers(std::string_view row, std::size_t fewest) {
  for (const char separator : separators) {
    const Cells cells = cells_of(row, separator);
    if (cells.size() >= fewest && std::all_of(cells.begin(), cells.end(), is_number)) return separator;
  }
  return std::nullopt;
}

// In "# 1: x (km) 2: y (km / s)", only x and y are columns.
std::vector<std::string> labels_in(std::string_view row, char separator) {
  if (is_comment(row)) row = trim(row).substr(std::min(trim(row).find_first_not_of("#%/"), trim(row).size()));
  std::vector<std::string> labels;
  bool in_brackets = false;
  Cells cells;
  Cells written;
  split_row(row, separator, cells, &written);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::string_view cell = cells[index];
    const bool aside = in_brackets || cell.starts_with('(') || cell.starts_with('[') || cell.ends_with(':');
    if (separator != white_space || !aside) labels.emplace_back(bare_cell(text_of_cell(written[index])));
    const std::size_t bracket = cell.find_last_of("()[]");
    if (bracket != std::string_view::npos) in_brackets = cell[bracket] == '(' || cell[bracket] == '[';
  }
  return labels;
}

// The first row with data after a header, past comments, a count and a row of units.
std::string_view first_row_below(Rows rows) {
  bool past_units = false;
  for (std::size_t seen = 0; seen < longest_preamble && !rows.done(); ++seen) {
    const std::string_view row = rows.next_filled();
    if (is_comment(row) || lone_count(row)) continue;
    const auto holds_data = [&](char separator) { return has_number(cells_of(row, separator)); };
    if (std::any_of(separators.begin(), separators.end(), holds_data) || std::exchange(past_units, true)) return row;
  }
  return {};
}

struct TableHeader {
  ColumnMap map;
  char separator = ',';
  Rows rows;  ///< With the header just taken.
};

// Prose can mention x, y and z too. It passes for a header only with a column of the table under each of its words.
std::optional<char> separator_under_prose(const ColumnMap& map, char own, const Rows& rows) {
  const std::optional<std::size_t> x = map.columns[x_field];
  const bool x_against_y = map.axes(x_field) == 2 && x && !map.uses(*x + 1);
  if (x_against_y) return std::nullopt;
  const std::string_view below = first_row_below(rows);
  const auto fits = [&](char separator) {
    const Cells cells = cells_of(below, separator);
    return cells.size() == map.width() && has_number(cells);
  };
  if (fits(own)) return own;
  // numpy.savetxt writes the header as it was given, whatever is between the numbers.
  const auto other = std::ranges::find_if(separators, fits);
  return other != separators.end() ? std::optional(*other) : std::nullopt;
}

std::optional<TableHeader> header_at(const Rows& rows) {
  const std::string_view row = rows.current();
  if (row.size() > longest_header_row) return std::nullopt;
  // As in "# Columns: x y z" and "VARIABLES = x, y, z".
  const std::size_t lead_in = std::min(row.find(": "), row.find('='));
  const std::string_view after_lead_in = lead_in != std::string_view::npos ? row.substr(lead_in + 1) : "";
  for (const std::string_view text : {after_lead_in, row}) {
    for (const char separator : separators) {
      std::vector<std::string> labels = labels_in(text, separator);
      if (labels.size() < 2) continue;
      ColumnMap map = map_columns(std::move(labels));
      if (map.axes(x_field) < 2) continue;
      const bool could_be_prose = separator == white_space || is_comment(row) || text.size() < row.size();
      const std::optional<char> used = could_be_prose ? separator_under_prose(map, separator, rows) : separator;
      if (used) return TableHeader{std::move(map), *used, rows};
    }
  }
  return std::nullopt;
}

// Of several, the last before the numbers, since a title may look like one. A comment does not replace a real row.
std::optional<TableHeader> find_header(Rows rows) {
  std::optional<TableHeader> header;
  bool past_numbers = false;
  for (std::size_t seen = 0; seen < longest_preamble && !rows.done(); ++seen) {
    const std::string_view row = rows.next();
    if (is_comment(row) && (past_numbers || (header && !is_comment(header->rows.current())))) continue;
    if (header && !is_comment(row) && has_number(cells_of(row, header->separator))) break;
    if (separator_of_numbers(row, 3)) {
      past_numbers = true;
    } else if (std::optional<TableHeader> found = header_at(rows)) {
      header = std::move(found);
    }
  }
  return header;
}

void note_count(TableLayout& layout, const Rows& rows) {
  const std::optional<std::uint64_t> count = lone_count(rows.current());
  if (count > 0U && !layout.count) layout.count = {.value = *count, .line = rows.line()};
}

TableLayout layout_from_header(Rows& rows, const TableHeader& header, const NamedColumns& named) {
  TableLayout layout{.separator = header.separator, .header = header.rows.current()};
  std::size_t particles_above = 0;
  while (rows.next().data() != layout.header.data()) {
    note_count(layout, rows);
    const bool as_wide = cells_of(rows.current(), layout.separator).size() == header.map.width();
    if (as_wide && separator_of_numbers(rows.current(), 2)) ++particles_above;
  }
  layout.map = choose_columns(named, header.map);
  layout.format = named ? "a table, by --columns" : fmt::format("a table with a header on line {}", rows.line());
  if (particles_above > 0) {
    layout.warnings.push_back(fmt::format("rows of numbers above the header on line {} were left out: {}", rows.line(),
                                          with_commas(particles_above)));
  }
  if (Rows ahead = rows; lone_count(ahead.next_filled()) && !ahead.done()) {
    rows = ahead;
    layout.count.reset();
    note_count(layout, rows);
  }
  return layout;
}

// Whether the cells are 0, 1, 2 and so on, as pandas names columns that have no names.
bool counts_from_zero(const Cells& cells, std::size_t first) {
  for (std::size_t index = first; index < cells.size(); ++index) {
    if (cells[index] != std::to_string(index - first)) return false;
  }
  return cells.size() >= first + 2;
}

// The row just taken is 0, 1, 2. A table of whole numbers may well start so, and one of fractions hardly does.
bool is_numbered_header(TableLayout& layout, const Rows& rows) {
  const Cells below = cells_of(first_row_below(rows), layout.separator);
  const bool header =
      std::any_of(below.begin(), below.end(), [](auto cell) { return cell.find_first_of(".,") != cell.npos; });
  layout.warnings.push_back(fmt::format(
      "line {} is '{}', which can be a particle or the numbers of the columns; as a guess, it was {}", rows.line(),
      excerpt(rows.current()),
      header ? "left out. To keep it, write its 0 as 0.0" : "read as a particle. To leave it out, start it with #"));
  return header;
}

// `above` is the last row with any text before the numbers. It must not pass for a title if it is a damaged particle,
// or a header of names that are not known.
void check_row_above(TableLayout& layout, const Rows& above, std::size_t width, const NamedColumns& named) {
  const std::string_view row = above.current();
  for (const char separator : separators) {
    const Cells cells = cells_of(row, separator);
    const auto numbers = static_cast<std::size_t>(std::count_if(cells.begin(), cells.end(), is_number));
    if (is_comment(row) || cells.size() < 3 || (named && numbers == 0)) continue;
    if (separator == white_space && 2 * numbers <= cells.size()) continue;
    if (numbers > 0)
      throw InputError("the row above these numbers has cells that are not numbers; mend it, or remove it");
    throw InputError(fmt::format("the header above these numbers, '{}', does not name x and y; {}", excerpt(row),
                                 advice_on_columns));
  }
  if (named || row.size() > longest_header_row) return;
  const auto could_be_header = [&](char separator) {
    const ColumnMap map = map_columns(labels_in(row, separator));
    return map.axes(x_field) >= 2 || (map.width() == width && map.axes(vx_field) + map.axes(red_field) > 0) ||
           (map.width() == width && map.columns[mass_field]);
  };
  if (std::none_of(separators.begin(), separators.end(), could_be_header)) return;
  layout.warnings.push_back(
      fmt::format("line {} was not taken as a header, since it does not name {} columns with x and y among them; if it "
                  "is one, use --columns",
                  above.line(), width));
}

// With --columns, cells that are skipped may hold anything.
std::optional<char> separator_of_named_row(std::string_view row, const ColumnMap& named) {
  for (const char separator : separators) {
    const Cells cells = cells_of(row, separator);
    const auto readable = [&](std::optional<std::size_t> column) { return !column || is_number(cells[*column]); };
    const bool remark = is_comment(row) && (named.uses(0) || cells.empty() || cells[0].size() == 1);
    if (!remark && cells.size() == named.width() && std::all_of(named.columns.begin(), named.columns.end(), readable))
      return separator;
  }
  return std::nullopt;
}

// `rows` have just taken the first row of numbers. Returns whether that is a particle.
bool lay_out_numbers(TableLayout& layout, const Rows& rows, const Rows& above, const NamedColumns& named) {
  const Cells cells = cells_of(rows.current(), layout.separator);
  if (named && named->width() != cells.size()) {
    throw InputError(fmt::format("this row has {} cells, but {} columns were named", cells.size(), named->width()));
  }
  // pandas writes its index as a first column, and leaves that one's name empty.
  const Cells names = cells_of(above.current(), layout.separator);
  layout.indexed = names.size() == cells.size() && names[0].empty() && counts_from_zero(names, 1);
  if (layout.indexed) return true;
  check_row_above(layout, above, cells.size(), named);
  return !counts_from_zero(cells, 0) || !is_numbered_header(layout, rows);
}

// A header that does not name x and y still names the columns that --columns skips. Empty if `row` is no header.
std::vector<std::string> labels_above(std::string_view row, char separator, std::size_t width) {
  if (row.size() > longest_header_row || has_number(cells_of(row, separator))) return {};
  std::vector<std::string> labels = labels_in(row, separator);
  if (labels.size() != width) labels.clear();
  return labels;
}

// Leaves `rows` just before the first particle, or where the search ended.
std::optional<TableLayout> layout_from_numbers(Rows& rows, const NamedColumns& named, TableName name,
                                               std::size_t fewest_columns) {
  TableLayout layout;
  Rows above = rows;
  for (std::size_t seen = 0; seen < longest_preamble && !rows.done(); ++seen) {
    const Rows before = rows;
    const std::string_view row = rows.next();
    std::optional<char> separator = named ? separator_of_named_row(row, *named) : std::nullopt;
    if (!separator) separator = separator_of_numbers(row, fewest_columns);
    if (!separator) {
      note_count(layout, rows);
      // A comment does not hide a damaged row above it.
      const bool hides = is_comment(row) && !is_comment(above.current()) && !above.current().empty();
      if (!trim(row).empty() && !hides) above = rows;
      continue;
    }
    layout.separator = *separator;
    const Rows particles = lay_out_numbers(layout, rows, above, named) ? before : rows;
    if (named) {
      layout.map = *named;
      layout.map.own_labels = labels_above(above.current(), *separator, named->width());
      layout.format = "a table, by --columns";
    } else {
      guess_columns(layout, particles, cells_of(row, *separator).size(), name);
    }
    rows = particles;
    return layout;
  }
  return std::nullopt;
}

}  // namespace

bool is_table_header(const Rows& rows) {
  return header_at(rows).has_value();
}

TableLayout find_table_layout(Rows& rows, const NamedColumns& named, TableName name) {
  const std::optional<TableHeader> header = find_header(rows);
  if (header && (!named || named->width() == header->map.width())) return layout_from_header(rows, *header, named);
  // Two numbers may be a count and a time above a wider table, so they are a last resort.
  const Rows start = rows;
  for (const std::size_t fewest_columns : {3U, 2U}) {
    if (std::optional<TableLayout> layout = layout_from_numbers(rows, named, name, fewest_columns)) return *layout;
    rows = start;
  }
  throw InputError(named ? fmt::format("found no particles: no row has the {} columns that were named", named->width())
                         : "found no particles: expected a header with x and y, or rows of numbers. If the rows hold "
                           "text too, " +
                               std::string(advice_on_columns));
}

}  // namespace substep::sim
