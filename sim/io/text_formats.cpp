#include "io/text_formats.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace substep::sim {
namespace {

// Files of these kinds hold rows of three numbers that are not all points, so they could pass for tables.
void refuse_other_formats(Rows rows) {
  const std::string_view first = trim(rows.next());
  if (first == "OFF" || first == "COFF" || first == "NOFF") {
    throw InputError("this is an OFF mesh, which is not read; save its vertices as PLY");
  }
}

ParticleFile read_text(Rows& rows, const NamedColumns& named, TableName name) {
  refuse_other_formats(rows);
  if (looks_like_lammps_dump(rows)) return read_lammps_dump(rows, named);
  if (looks_like_pcd(rows)) return read_pcd(rows, named);
  if (name != TableName::pts && looks_like_xyz(rows)) return read_xyz(rows, named);
  return read_table(rows, named, name);
}

}  // namespace

Particle particle_in(const Cells& cells, const ColumnMap& map, NumberReader& numbers) {
  if (cells.size() > map.width()) {
    throw InputError(fmt::format("this row has {} cells, and the table has {} columns", cells.size(), map.width()));
  }
  FieldValues values{};
  for (std::size_t field = 0; field < values.size(); ++field) {
    const std::optional<std::size_t> column = map.columns.at(field);
    if (!column) continue;
    const std::string_view cell = *column < cells.size() ? cells[*column] : std::string_view();
    const std::optional<double> value = numbers.read(cell);
    if (field >= red_field && !value) continue;
    if (cell.empty()) throw InputError(fmt::format("{} is missing", field_names.at(field)));
    if (!value || !std::isfinite(*value)) {
      throw InputError(fmt::format("{} is '{}', which is not a finite number", field_names.at(field), excerpt(cell)));
    }
    values.at(field) = *value;
  }
  return particle_from(values);
}

ParticleFile read_counted_rows(Rows& rows, std::uint64_t count, ColumnCollector columns, std::string format) {
  if (count == 0) throw InputError("the file counts no particles");
  check_particle_count(count);
  const ColumnMap& map = columns.map();
  Particles particles;
  NumberReader numbers;
  Cells written;
  for (Cells cells; particles.size() < count;) {
    split_row(rows.next_filled(), white_space, cells, &written);
    if (cells.size() <= 1 || cells.front() == "ITEM:") {
      throw InputError(fmt::format("the file counts {} particles, but has only {} up to here", with_commas(count),
                                   with_commas(particles.size())));
    }
    // With only spaces between cells, there is no telling which one is missing.
    if (cells.size() < map.width()) {
      throw InputError(fmt::format("this row has {} cells, and the table has {} columns", cells.size(), map.width()));
    }
    particles.push_back(particle_in(cells, map, numbers));
    columns.add_row(written);
  }
  ParticleFile file{.particles = std::move(particles), .format = std::move(format)};
  record_columns(file, map, columns.finish(numbers));
  return file;
}

ColumnMap choose_columns(const NamedColumns& named, const ColumnMap& own) {
  if (named) {
    ColumnMap map = *named;
    if (own.width() == map.width()) map.own_labels = own.labels;
    return map;
  }
  try {
    own.check();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; {}", error.what(), advice_on_columns));
  }
  return own;
}

ParticleFile parse_text(std::string_view text, const std::string& origin, std::string_view columns) {
  const NamedColumns named = columns_from_option(columns);
  Rows rows(text);
  try {
    return read_text(rows, named, lower(origin).ends_with(".pts") ? TableName::pts : TableName::other);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", origin, rows.line(), error.what()));
  }
}

}  // namespace substep::sim
