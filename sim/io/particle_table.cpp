// Reads particles from a text table: finds its header or its first row of numbers, and then reads row by row.

#include "base/text.hpp"
#include "io/particle_formats.hpp"
#include "io/table_text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace substep::sim {
namespace {

// Rows of titles and comments before the table. More than tools write, yet a file that is no table is refused quickly.
constexpr std::size_t longest_preamble = 200;
// In the order tried. Semicolons and tabs come before commas, which in such files may be decimal marks.
constexpr std::array<char, 5> separators{';', '\t', ',', '|', white_space};

using Cells = std::vector<std::string_view>;

/// How a table is arranged.
struct Layout {
  char separator = ',';
  std::array<std::optional<std::size_t>, field_names.size()> columns;  ///< The column of each field, if any.
  std::size_t width = 0;                                               ///< How many columns there are.
  std::string_view header;                                             ///< Empty if the table has none.
  bool guessed = false;  ///< Six unnamed columns, taken for positions and velocities.
};

// Empty unless the cells name at least two of x, y and z. Throws InputError for a header that is incomplete.
std::optional<Layout> layout_from_header(const Cells& cells, char separator) {
  Layout layout{.separator = separator};
  std::optional<std::size_t> repeated;
  for (const std::string_view cell : cells) {
    // In "# x (m) y (m)", the # and the units are not columns.
    if (separator == white_space && (cell == "#" || cell.starts_with('(') || cell.starts_with('['))) continue;
    if (const auto field = field_named(cell)) {
      if (layout.columns.at(*field) && *field < red_field) repeated = field;
      layout.columns.at(*field) = layout.width;
    }
    ++layout.width;
  }
  const auto named = [&](std::size_t first) {
    return std::count_if(layout.columns.begin() + first, layout.columns.begin() + first + 3,
                         [](auto c) { return c.has_value(); });
  };
  if (named(0) < 2) return std::nullopt;
  if (named(red_field) < 3) std::fill_n(layout.columns.begin() + red_field, 3, std::nullopt);  // A lone r is a radius.
  if (repeated) throw InputError(fmt::format("two columns are named {}", field_names.at(*repeated)));
  for (std::size_t field = 0; field < (named(vx_field) > 0 ? mass_field : vx_field); ++field) {
    if (!layout.columns.at(field)) throw InputError(fmt::format("no column is named {}", field_names.at(field)));
  }
  return layout;
}

// From the names that the user gave, if any.
std::optional<Layout> layout_from_names(std::string_view columns) {
  if (columns.empty()) return std::nullopt;
  Cells names;
  split_row(columns, ',', names);
  try {
    if (const std::optional<Layout> layout = layout_from_header(names, ',')) return layout;
    throw InputError("x, y and z must be among them, as in x,y,z,vx,vy,vz");
  } catch (const InputError& error) {
    throw InputError(fmt::format("the columns cannot be '{}': {}", excerpt(columns), error.what()));
  }
}

Layout check_named_width(Layout named, std::size_t width, char separator) {
  if (named.width != width) {
    throw InputError(fmt::format("this row has {} cells, but {} columns were named", width, named.width));
  }
  named.separator = separator;
  return named;
}

// Empty unless the cells are three or more numbers. Their count gives the columns, unless the user has `named` them.
std::optional<Layout> layout_from_numbers(const Cells& cells, char separator, const std::optional<Layout>& named) {
  const auto is_number = [](std::string_view cell) { return NumberReader().read(cell).has_value(); };
  if (cells.size() < 3 || !std::all_of(cells.begin(), cells.end(), is_number)) return std::nullopt;
  if (named) return check_named_width(*named, cells.size(), separator);
  Layout layout{.separator = separator, .width = cells.size(), .guessed = cells.size() == 6};
  if (cells.size() == 3) {
    layout.columns = {0, 1, 2};
  } else if (layout.guessed) {
    layout.columns = {0, 1, 2, 3, 4, 5};
  } else if (cells.size() == 7 || cells.size() == 8) {
    const std::size_t mass = cells.size() - 7;  // The first of eight is an id.
    layout.columns = {mass + 1, mass + 2, mass + 3, mass + 4, mass + 5, mass + 6, mass};
  } else {
    throw InputError(
        fmt::format("cannot tell what {} unnamed columns are; name them in a first line or with --columns, from {}",
                    cells.size(), join(field_names, ",")));
  }
  return layout;
}

// A spreadsheet's errors, such as #DIV/0! and #N/A, start as comments do.
bool is_comment(const Cells& cells) {
  const std::string_view first = cells.front();
  if (!first.starts_with('#')) return false;
  const bool error = first.find(' ') == std::string_view::npos && first.find_first_of("!?/") != std::string_view::npos;
  return !((error || first.starts_with("#N") || first.starts_with("###")) && cells.size() >= 3 &&
           NumberReader().read(cells.back()));
}

// Such as "m,m,m,km/s", under the header.
bool is_row_of_units(const Cells& cells) {
  return std::none_of(cells.begin(), cells.end(), [](std::string_view cell) {
    const std::string text = lower(cell);
    return NumberReader().read(cell) || text == "na" || text == "n/a" || text == "null";
  });
}

// Columns 4 to 6 were read as velocities. They are colours instead if all are whole numbers from 0 to 255.
void choose_colours_or_velocities(ParticleFile& file) {
  constexpr double darkest_scan = 16.0;  // Smaller numbers would all be black, so they are more likely typed speeds.
  double largest = 0.0;
  const bool colours = std::all_of(file.particles.begin(), file.particles.end(),
                                   [&](const Particle& p) {
                                     const auto [least, most] = std::minmax({p.velocity.x, p.velocity.y, p.velocity.z});
                                     largest = std::max(largest, most);
                                     return least >= 0.0 && most <= 255.0 && p.velocity == glm::floor(p.velocity);
                                   }) &&
                       largest >= darkest_scan;
  file.assumption = fmt::format("the last three of six unnamed columns are taken as {}; for {}, use --columns x,y,z,{}",
                                colours ? "colours" : "velocities", colours ? "velocities" : "colours",
                                colours ? "vx,vy,vz" : "r,g,b");
  if (!colours) return;
  for (Particle& p : file.particles) {
    p = particle_from({p.position.x, p.position.y, p.position.z, 0, 0, 0, 0, p.velocity.x, p.velocity.y, p.velocity.z});
  }
}

class TableReader {
 public:
  TableReader(std::string_view text, const std::optional<Layout>& named) : text_(text), rest_(text), named_(named) {}

  ParticleFile read() {
    const Layout layout = find_layout();
    ParticleFile file;
    Particles& particles = file.particles;
    bool may_be_units = true;
    while (!rest_.empty()) {
      next_row();
      split_row(row_, layout.separator, cells_);
      if (cells_.empty() || row_ == layout.header || is_comment(cells_)) continue;
      if (std::exchange(may_be_units, false) && is_row_of_units(cells_)) continue;
      check_particle_count(particles.size() + 1);
      particles.push_back(read_particle(layout));
    }
    if (particles.empty()) throw InputError("there is a header, but no particles");
    if (layout.guessed) choose_colours_or_velocities(file);
    if (!layout.columns[mass_field]) share_unit_mass(file);
    return file;
  }

  /// The line number of the row being read.
  [[nodiscard]] std::ptrdiff_t line() const { return 1 + std::count(text_.data(), row_.data(), '\n'); }

 private:
  void next_row() { row_ = take_row(rest_); }

  // Skips titles and comments, up to the header or the first row of numbers.
  Layout find_layout() {
    bool skipped_data = false;
    for (std::size_t rows = 0; rows < longest_preamble && !rest_.empty(); ++rows) {
      const std::string_view before = rest_;
      next_row();
      for (const char separator : separators) {
        split_row(row_, separator, cells_);
        if (std::optional<Layout> layout = named_ ? std::nullopt : header_in_this_row(separator)) return *layout;
        if (const std::optional<Layout> layout = layout_from_numbers(cells_, separator, named_)) {
          if (skipped_data) throw InputError(unclear_row_above);
          rest_ = before;
          return *layout;
        }
      }
      if (!trim(row_).empty() && !trim(row_).starts_with('#')) skipped_data = is_table_row();
    }
    row_ = text_;
    throw InputError("found no particles: expected a header with x, y and z, or rows of 3, 6, 7 or 8 numbers");
  }

  // Prose can mention x, y and z too. A header has numbers under those names, or nothing at all.
  std::optional<Layout> header_in_this_row(char separator) {
    Cells below;
    for (std::string_view ahead = rest_; !ahead.empty() && (below.empty() || below[0].starts_with('#'));) {
      split_row(take_row(ahead), separator, below);
    }
    const auto has_number = [](const Cells& cells) {
      return std::any_of(cells.begin(), cells.end(), [](auto cell) { return NumberReader().read(cell).has_value(); });
    };
    const bool could_be_prose = separator == white_space || trim(row_).starts_with('#');
    // A header has at most a name and a unit for each number below it, and a # in front.
    if (could_be_prose && (!has_number(below) || cells_.size() > 2 * below.size() + 1)) return std::nullopt;
    std::optional<Layout> layout = layout_from_header(cells_, separator);
    if (!layout || (could_be_prose && layout->width != below.size())) return std::nullopt;
    layout->header = row_;
    return layout;
  }

  // Whether an unread row is a damaged particle or a header of unknown names, which must not pass for a title.
  bool is_table_row() {
    return std::any_of(separators.begin(), separators.end(), [&](char separator) {
      split_row(row_, separator, cells_);
      const auto numbers =
          std::count_if(cells_.begin(), cells_.end(), [](auto c) { return parse_number(c).has_value(); });
      if (named_ && numbers == 0) return false;  // A header, which the given names replace.
      return cells_.size() >= 3 && (separator != white_space || 2 * static_cast<std::size_t>(numbers) > cells_.size());
    });
  }

  Particle read_particle(const Layout& layout) {
    if (cells_.size() > layout.width) {
      throw InputError(fmt::format("this row has {} cells, and the table has {} columns", cells_.size(), layout.width));
    }
    FieldValues values{};
    for (std::size_t field = 0; field < values.size(); ++field) {
      const std::optional<std::size_t> column = layout.columns.at(field);
      if (!column) continue;
      const std::string_view cell = *column < cells_.size() ? cells_[*column] : std::string_view();
      const std::optional<double> value = numbers_.read(cell);
      if (field >= red_field && !value) continue;
      if (cell.empty()) throw InputError(fmt::format("{} is missing", field_names.at(field)));
      if (!value || !std::isfinite(*value)) {
        throw InputError(fmt::format("{} is '{}', which is not a finite number", field_names.at(field), excerpt(cell)));
      }
      values.at(field) = *value;
    }
    return particle_from(values);
  }

  static constexpr const char* unclear_row_above =
      "the row above these numbers is neither all numbers nor a header with x, y and z; fix it, or start it with #";

  std::string_view text_;
  std::string_view rest_;
  std::string_view row_ = text_;
  std::optional<Layout> named_;
  Cells cells_;
  NumberReader numbers_;
};

}  // namespace

ParticleFile parse_table(std::string_view text, const std::string& origin, std::string_view columns) {
  TableReader reader(text, layout_from_names(columns));
  try {
    return reader.read();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", origin, reader.line(), error.what()));
  }
}

}  // namespace substep::sim
