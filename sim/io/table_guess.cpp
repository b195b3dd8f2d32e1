// What the columns of a table with no header most likely are.

#include "base/text.hpp"
#include "io/table_layout.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

constexpr double darkest_scan = 16.0;  // Smaller numbers would all be black, so they are more likely typed speeds.
constexpr std::size_t enough_coloured_rows = 10'000;  // No velocities are whole numbers up to 255 for this long.

/// Empty unless the last three columns are whole numbers from 0 to 255. Otherwise, how many of them are ever bright.
std::optional<std::ptrdiff_t> bright_colour_columns(Rows rows, char separator, std::size_t width) {
  std::array<bool, 3> bright{};
  Cells cells;
  for (std::size_t seen = 0; !rows.done() && !(seen > enough_coloured_rows && bright[0]); ++seen) {
    const std::string_view row = rows.next();
    split_row(row, separator, cells);
    if (cells.size() != width || is_comment(row)) continue;
    for (std::size_t index = 0; index < 3; ++index) {
      const double value = NumberReader().read(cells[width - 3 + index]).value_or(0.0);
      if (!(value >= 0.0 && value <= 255.0 && value == std::floor(value))) return std::nullopt;
      bright.at(index) = bright.at(index) || value >= darkest_scan;
    }
  }
  return std::count(bright.begin(), bright.end(), true);
}

struct ColumnGuess {
  std::string_view names;
  std::string_view runner_up;  ///< Empty if no other reading is common.
};

// A table of a few planets may well have one speed of 30, so 7 and 8 columns need all three colours to be bright.
std::optional<ColumnGuess> likeliest_columns(std::size_t width, std::ptrdiff_t bright_colours) {
  constexpr std::string_view coloured = "x,y,z,red,green,blue";
  constexpr std::string_view moving = "x,y,z,vx,vy,vz";
  constexpr std::string_view mass_first = "mass,x,y,z,vx,vy,vz";
  if (width == 2) return ColumnGuess{"x,y", ""};
  if (width == 3) return ColumnGuess{"x,y,z", ""};
  if (width == 6) return bright_colours > 0 ? ColumnGuess{coloured, moving} : ColumnGuess{moving, coloured};
  if (width == 7 && bright_colours == 3) return ColumnGuess{"x,y,z,skip,red,green,blue", mass_first};
  if (width == 7) return ColumnGuess{mass_first, "x,y,z,vx,vy,vz,mass"};
  if (width == 8 && bright_colours < 3) return ColumnGuess{"skip,mass,x,y,z,vx,vy,vz", "skip,x,y,z,vx,vy,vz,mass"};
  return std::nullopt;
}

// A position, then an intensity, a colour or both.
std::optional<std::string_view> pts_columns(std::size_t width, bool ends_in_colours) {
  if (width == 3) return "x,y,z";
  if (width == 4) return "x,y,z,intensity";
  if (width == 6 && ends_in_colours) return "x,y,z,red,green,blue";
  if (width == 7 && ends_in_colours) return "x,y,z,intensity,red,green,blue";
  return std::nullopt;
}

}  // namespace

void guess_columns(TableLayout& layout, Rows rows, std::size_t columns, TableName name) {
  const std::size_t width = columns - (layout.indexed ? 1 : 0);
  const std::optional<std::ptrdiff_t> colours =
      width >= 6 ? bright_colour_columns(rows, layout.separator, columns) : std::nullopt;
  const std::string lead = layout.indexed ? "skip," : "";
  const auto use = [&](std::string_view names) { layout.map = columns_from_option(lead + std::string(names)).value(); };
  if (const auto names = name == TableName::pts ? pts_columns(width, colours.has_value()) : std::nullopt) {
    use(*names);
    layout.format = "a PTS scan";
    layout.is_pts = true;
    return;
  }
  const std::optional<ColumnGuess> guess = likeliest_columns(width, colours.value_or(0));
  if (!guess) throw InputError(fmt::format("cannot tell what {} unnamed columns are; {}", width, advice_on_columns));
  use(guess->names);
  layout.format = "a table with no header, by a guess that --columns can replace";
  layout.guessed = true;
  if (guess->runner_up.empty()) return;
  layout.warnings.push_back(
      fmt::format("the columns have no names, so {0}{1} is a guess; if they are in another order, give it, as in "
                  "--columns {0}{2}",
                  lead, guess->names, guess->runner_up));
}

}  // namespace substep::sim
