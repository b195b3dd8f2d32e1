// Reads the first frame of an XYZ file: a count, a line of comment, and a row for each atom with its element and its
// position. In extended XYZ the comment names the columns, as in Properties=species:S:1:pos:R:3.

#include "base/text.hpp"
#include "io/table_layout.hpp"
#include "io/text_formats.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

constexpr std::uint64_t widest_xyz = 10'000;  // Columns. Descriptors for machine learning run to a few thousand.

std::optional<std::string_view> properties_in(std::string_view comment) {
  constexpr std::string_view key = "properties=";
  const std::size_t at = lower(comment).find(key);
  if (at == std::string::npos) return std::nullopt;
  comment.remove_prefix(at + key.size());
  if (comment.starts_with('"')) comment.remove_prefix(1);
  return comment.substr(0, comment.find_first_of(" \t\""));
}

std::vector<std::string> labels_of_properties(std::string_view properties) {
  Cells parts;
  split_row(properties, ':', parts);
  std::vector<std::string> labels;
  for (std::size_t first = 0; first < parts.size(); first += 3) {
    const std::optional<std::uint64_t> width = first + 2 < parts.size() ? lone_count(parts[first + 2]) : std::nullopt;
    if (!width) throw InputError("Properties should be a run of NAME:TYPE:COUNT, such as species:S:1:pos:R:3");
    if (labels.size() + *width > widest_xyz)
      throw InputError(fmt::format("the limit is {} columns", with_commas(widest_xyz)));
    const std::string name(parts[first].substr(0, longest_column_name));
    for (std::uint64_t index = 0; index < *width; ++index) {
      labels.push_back(*width == 1 ? name : fmt::format("{}:{}", name, index));
    }
  }
  return labels;
}

// Plain XYZ does not say what follows the position. It may be a charge, a force or a velocity.
ColumnMap plain_xyz_columns(Rows rows) {
  Cells cells;
  split_row(rows.next_filled(), white_space, cells);
  ColumnMap map{.labels = {"element"}, .columns = {1, 2, 3}, .numbered = true};
  map.labels.resize(std::max<std::size_t>(cells.size(), 4));
  return map;
}

// ASE writes momenta in place of velocities.
std::optional<std::size_t> first_momentum_column(const ColumnMap& map) {
  const auto last = std::find(map.labels.begin(), map.labels.end(), "momenta:2");
  if (last == map.labels.end() || last - map.labels.begin() < 2 || map.axes(vx_field) > 0) return std::nullopt;
  return last - map.labels.begin() - 2;
}

void divide_by_masses(Particles& particles) {
  for (Particle& particle : particles) {
    const glm::dvec3 v = particle.mass > 0.0 ? particle.velocity / particle.mass : glm::dvec3();
    particle.velocity = particle_from({0.0, 0.0, 0.0, v.x, v.y, v.z}).velocity;
  }
}

// Throws InputError unless what follows the first frame is another.
std::uint64_t count_xyz_frames(Rows& rows, std::uint64_t first_count) {
  std::uint64_t frames = 1;
  for (std::string_view row = rows.next_filled(); !row.empty(); row = rows.next_filled(), ++frames) {
    const std::optional<std::uint64_t> count = lone_count(row);
    if (!count && frames > 1) break;
    if (!count)
      throw InputError(fmt::format("the file counts {} particles, but more follow", with_commas(first_count)));
    for (std::uint64_t skipped = 0; skipped <= *count && !rows.done(); ++skipped) rows.next();
  }
  return frames;
}

}  // namespace

bool looks_like_xyz(Rows rows) {
  if (!lone_count(rows.next_filled())) return false;
  const std::string_view comment = rows.next();
  if (properties_in(comment)) return true;
  if (is_table_header(rows)) return false;
  const auto is_atom = [](std::string_view row) {
    Cells cells;
    split_row(row, white_space, cells);
    if (cells.size() < 4 || !std::all_of(&cells[1], &cells[1] + 3, is_number)) return false;
    // LAMMPS writes a type's number for its element. With more columns, such a row is as likely a table's.
    return !is_number(cells[0]) || (cells.size() == 4 && lone_count(cells[0]));
  };
  return is_atom(rows.next_filled()) && !is_atom(comment);
}

ParticleFile read_xyz(Rows& rows, const NamedColumns& named) {
  const std::uint64_t count = lone_count(rows.next_filled()).value_or(0);
  const std::optional<std::string_view> properties = properties_in(rows.next());
  ColumnMap map =
      choose_columns(named, properties ? map_columns(labels_of_properties(*properties)) : plain_xyz_columns(rows));
  const std::optional<std::size_t> momenta = named ? std::nullopt : first_momentum_column(map);
  const bool from_momenta = momenta && map.columns[mass_field];
  for (std::size_t axis = 0; from_momenta && axis < 3; ++axis) map.columns.at(vx_field + axis) = *momenta + axis;

  ParticleFile file = read_counted_rows(rows, count, ColumnCollector(map), properties ? "extended XYZ" : "XYZ");
  if (from_momenta) {
    divide_by_masses(file.particles);
    file.format += " with momenta, which were divided by the masses";
  } else if (momenta) {
    file.warnings.emplace_back("the file has momenta but no masses to divide them by, so the particles start at rest");
  } else if (!named && !properties && map.width() == 7) {
    file.warnings.emplace_back(
        "XYZ does not say what columns 5 to 7 are; if they are velocities, use --columns skip,x,y,z,vx,vy,vz");
  }
  if (const std::uint64_t frames = count_xyz_frames(rows, count); frames > 1) {
    file.part = fmt::format("frame 1 of {}", with_commas(frames));
  }
  return file;
}

}  // namespace substep::sim
