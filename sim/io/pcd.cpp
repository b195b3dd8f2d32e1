// Reads the Point Cloud Library's PCD files, in their text form. Each line of the header is a keyword and its values.

#include "base/text.hpp"
#include "io/text_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <map>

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
    labels.insert(labels.end(), width, excerpt(fields[field]));
  }
  return labels;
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
  ParticleFile file{.particles = read_counted_rows(rows, count, map), .format = "PCD"};
  if (!rows.next_filled().empty()) {
    throw InputError(fmt::format("the file counts {} particles, but more follow", with_commas(count)));
  }
  record_columns(file, map);
  return file;
}

}  // namespace substep::sim
