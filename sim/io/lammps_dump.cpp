// Reads the first frame of a text dump from LAMMPS or LIGGGHTS. A frame is a run of sections, each under a line that
// starts with "ITEM:". The last, ATOMS, names its columns on that line.

#include "base/text.hpp"
#include "io/text_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/mat3x3.hpp>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

/// The box that scaled coordinates are shares of.
struct DumpBox {
  glm::dvec3 origin{};
  glm::dmat3 edges{1.0};
};

struct DumpHeader {
  std::string timestep;
  std::optional<std::uint64_t> count;
  std::optional<DumpBox> box;
  Cells labels;
};

// The rest of the line, if `row` opens the section `name`.
std::optional<std::string_view> after_item(std::string_view row, std::string_view name) {
  constexpr std::string_view mark = "ITEM:";
  row = trim(row);
  if (!row.starts_with(mark) || !trim(row.substr(mark.size())).starts_with(name)) return std::nullopt;
  return trim(row.substr(mark.size())).substr(name.size());
}

std::vector<double> read_box_row(Rows& rows, std::size_t count) {
  Cells cells;
  split_row(rows.next_filled(), white_space, cells);
  std::vector<double> values;
  for (const std::string_view cell : cells) {
    if (const auto value = NumberReader().read(cell); value && std::isfinite(*value)) values.push_back(*value);
  }
  if (values.size() != count) throw InputError(fmt::format("this row of the box should have {} numbers", count));
  return values;
}

// A row is an axis's bounds, and for a tilted box one of xy, xz and yz. Under "abc origin" it is an edge and a
// coordinate of the origin.
DumpBox read_box(Rows& rows, std::string_view kind) {
  const bool general = kind.find("abc") != std::string_view::npos;
  const bool tilted = kind.find("xy") != std::string_view::npos;
  const std::size_t numbers = general ? 4 : 2 + static_cast<std::size_t>(tilted);
  const std::vector<double> x = read_box_row(rows, numbers);
  const std::vector<double> y = read_box_row(rows, numbers);
  const std::vector<double> z = read_box_row(rows, numbers);
  if (general) return {{x[3], y[3], z[3]}, {x[0], x[1], x[2], y[0], y[1], y[2], z[0], z[1], z[2]}};
  const glm::dvec3 tilt = tilted ? glm::dvec3(x[2], y[2], z[2]) : glm::dvec3();
  // The bounds of a tilted box are those of the upright one around it.
  const auto [least_x, most_x] = std::minmax({0.0, tilt[0], tilt[1], tilt[0] + tilt[1]});
  const glm::dvec3 low{x[0] - least_x, y[0] - std::min(0.0, tilt[2]), z[0]};
  const glm::dvec3 size = glm::dvec3(x[1] - most_x, y[1] - std::max(0.0, tilt[2]), z[1]) - low;
  return {low, {size.x, 0.0, 0.0, tilt[0], size.y, 0.0, tilt[1], tilt[2], size.z}};
}

DumpHeader read_dump_header(Rows& rows) {
  DumpHeader header;
  while (!rows.done()) {
    const std::string_view row = rows.next();
    if (after_item(row, "TIMESTEP")) {
      header.timestep = excerpt(trim(rows.next_filled()));
    } else if (after_item(row, "NUMBER OF ATOMS")) {
      header.count = lone_count(rows.next_filled());
      if (!header.count) throw InputError("this is not a count of atoms");
    } else if (const auto kind = after_item(row, "BOX BOUNDS")) {
      header.box = read_box(rows, *kind);
    } else if (const auto labels = after_item(row, "ATOMS")) {
      split_row(*labels, white_space, header.labels);
      return header;
    }
  }
  throw InputError("this dump has no section ITEM: ATOMS");
}

// LAMMPS's names are exact, and others that look alike, such as a variable v_x, mean something else.
ColumnMap dump_columns(const Cells& labels) {
  ColumnMap map{.labels = {labels.begin(), labels.end()}};
  const auto take = [&](std::size_t field, const std::string& name) {
    const auto found = std::find(labels.begin(), labels.end(), name);
    if (found != labels.end() && !map.columns.at(field)) map.columns.at(field) = found - labels.begin();
  };
  // Plain, unwrapped, scaled, and scaled and unwrapped.
  for (const char* ending : {"", "u", "s", "su"}) {
    for (std::size_t axis = 0; axis < 3; ++axis) take(axis, std::string(field_names.at(axis)) + ending);
  }
  for (std::size_t field = vx_field; field <= mass_field; ++field) take(field, std::string(field_names.at(field)));
  return map;
}

// Returns whether there were scaled coordinates.
bool unscale(Particles& particles, const ColumnMap& map, const std::optional<DumpBox>& box) {
  std::size_t scaled = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const auto column = map.columns.at(axis); column && map.labels[*column].find('s') == 1) ++scaled;
  }
  if (scaled == 0) return false;
  if (scaled != map.axes(x_field)) throw InputError("some coordinates are scaled and some are not");
  if (!box) throw InputError("the coordinates are scaled, but there is no section ITEM: BOX BOUNDS");
  for (Particle& particle : particles) {
    const glm::dvec3 p = box->origin + box->edges * particle.position;
    particle.position = particle_from({p.x, p.y, scaled == 3 ? p.z : 0.0}).position;
  }
  return true;
}

}  // namespace

bool looks_like_lammps_dump(Rows rows) {
  std::string_view row = rows.next_filled();
  while (trim(row).starts_with('#')) row = rows.next_filled();
  return after_item(row, "").has_value();
}

ParticleFile read_lammps_dump(Rows& rows, const NamedColumns& named) {
  const DumpHeader header = read_dump_header(rows);
  if (!header.count) throw InputError("this dump has no section ITEM: NUMBER OF ATOMS before its atoms");
  const ColumnMap map = choose_columns(named, dump_columns(header.labels));
  ParticleFile file = read_counted_rows(rows, *header.count, ColumnCollector(map), "a LAMMPS dump");
  if (!named && unscale(file.particles, map, header.box)) file.format += " with coordinates scaled to its box";

  if (const std::string_view after = rows.next_filled(); !after.empty() && !after_item(after, "")) {
    throw InputError(fmt::format("the file counts {} particles, but more follow", with_commas(*header.count)));
  }
  std::uint64_t frames = 1;
  while (!rows.done()) frames += after_item(rows.next(), "ATOMS") ? 1U : 0U;
  if (frames > 1) file.part = fmt::format("frame 1 of {}, at timestep {}", with_commas(frames), header.timestep);
  return file;
}

}  // namespace substep::sim
