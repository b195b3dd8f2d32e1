// Reads the Point Cloud Library's PCD files, in their text form. Each line of the header is a keyword and its values.

#include "base/text.hpp"
#include "io/text_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace substep::sim {
namespace {

constexpr std::size_t longest_pcd_header = 32;  // Lines. The format has ten keywords, and writers add a comment or two.
constexpr std::uint64_t widest_pcd_field = 10'000;  // Columns. The largest of the library's own types has 1,980.

using PcdHeader = std::map<std::string_view, Cells>;

// Up to the line DATA, which is the last.
PcdHeader read_pcd_header(Rows& rows) {
  PcdHeader header;
  Cells cells;
  for (std::size_t lines = 0; lines < longest_pcd_header && !header.contains("DATA"); ++lines) {
    split_row(rows.next_filled(), white_space, cells);
    if (cells.size() >= 2) header[cells.front()].assign(cells.begin() + 1, cells.end());
  }
  return header;
}

std::vector<std::string> pcd_labels(const Cells& fields, const Cells& widths) {
  std::vector<std::string> labels;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    const std::uint64_t width = field < widths.size() ? lone_count(widths[field]).value_or(0) : 1;
    if (width == 0 || labels.size() + width > widest_pcd_field) {
      throw InputError(fmt::format("COUNT should give each field at least 1 column, and {} in all at most",
                                   with_commas(widest_pcd_field)));
    }
    labels.insert(labels.end(), width, std::string(fields[field].substr(0, longest_column_name)));
  }
  return labels;
}

// The field rgb or rgba holds a whole colour in the bits of one number.
void note_packed_colour(PcdHeader& header, ColumnCollector& columns) {
  const auto is_packed = [](std::string_view name) { return name == "rgb" || name == "rgba"; };
  const Cells& fields = header["FIELDS"];
  const Cells& types = header["TYPE"];
  const auto field = static_cast<std::size_t>(std::find_if(fields.begin(), fields.end(), is_packed) - fields.begin());
  for (std::size_t column = 0; field < types.size() && column < columns.map().width(); ++column) {
    if (!is_packed(columns.map().name_of(column))) continue;
    columns.set_packed_colour(column, types[field] == "F" ? PackedColour::in_a_float : PackedColour::in_an_integer);
  }
}

}  // namespace

bool looks_like_pcd(Rows rows) {
  const PcdHeader header = read_pcd_header(rows);
  return header.contains("FIELDS") && header.contains("POINTS") && header.contains("DATA");
}

ParticleFile read_pcd(Rows& rows, const NamedColumns& named) {
  PcdHeader header = read_pcd_header(rows);
  if (header["DATA"].front() != "ascii") throw InputError("only PCD files with DATA ascii are read; save it as PLY");
  const std::uint64_t count = lone_count(header["POINTS"].front()).value_or(0);
  const ColumnMap map = choose_columns(named, map_columns(pcd_labels(header["FIELDS"], header["COUNT"]), Uvw::texture));
  ColumnCollector columns(map);
  note_packed_colour(header, columns);
  ParticleFile file = read_counted_rows(rows, count, std::move(columns), "PCD");
  if (!rows.next_filled().empty()) {
    throw InputError(fmt::format("the file counts {} particles, but more follow", with_commas(count)));
  }
  return file;
}

}  // namespace substep::sim
