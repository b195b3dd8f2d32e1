// Reads the body of a PLY file: the records of each element in turn, of which the vertices are kept, and for a
// mesh the faces.

#include "base/text.hpp"
#include "io/particle_formats.hpp"
#include "io/ply_header.hpp"
#include "io/table_text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

constexpr const char* truncated_ply = "the file ends here, so it is truncated or its count is too large";

// This and TextPlyBody hand out the values of a body one by one, so that one reader serves both.
class BinaryPlyBody {
 public:
  BinaryPlyBody(std::string_view file, std::string_view body, std::endian order)
      : file_(file), rest_(body), order_(order) {}

  [[nodiscard]] static std::size_t fewest_bytes(const PlyProperty& property) {
    return property.length.value_or(property.type).bytes;
  }
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }
  [[nodiscard]] std::string place() const { return fmt::format(": byte {}", with_commas(record_)); }

  void begin_record() { record_ = file_.size() - rest_.size(); }
  void end_record() const {}

  double read(const PlyType& type) {
    const char* at = rest_.data();
    skip(type, 1);
    return type.read(at, order_);
  }

  void collect(const PlyType& type, std::size_t column, ColumnCollector& columns) {
    const char* at = rest_.data();
    const double value = read(type);
    if (type.spell != nullptr) return columns.add_copy(column, type.spell(at, order_));
    columns.add_number(column, value);
  }

  void skip(const PlyType& type, std::uint64_t count) {
    if (count * type.bytes > rest_.size()) throw InputError(truncated_ply);
    rest_.remove_prefix(count * type.bytes);
  }

 private:
  std::string_view file_;
  std::string_view rest_;
  std::endian order_;
  std::size_t record_ = 0;
};

// A record is a line.
class TextPlyBody {
 public:
  TextPlyBody(std::string_view file, std::string_view body) : file_(file), rest_(body), row_(body) {}

  /// A digit and a space.
  [[nodiscard]] static std::size_t fewest_bytes(const PlyProperty& /*property*/) { return 2; }
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size() + 1; }  // The last line needs no end.
  [[nodiscard]] std::string place() const {
    return fmt::format(":{}", 1 + std::count(file_.data(), row_.data(), '\n'));
  }

  void begin_record() {
    for (cells_.clear(); cells_.empty(); split_row(row_, white_space, cells_)) {
      if (rest_.empty()) throw InputError(truncated_ply);
      row_ = take_row(rest_);
    }
    used_ = 0;
  }

  void end_record() const {
    if (used_ < cells_.size()) throw InputError("this line has more values than the header declares");
  }

  double read(const PlyType& type) {
    skip(type, 1);
    const std::optional<double> value = numbers_.read(cells_[used_ - 1]);
    if (!value) throw InputError(fmt::format("'{}' is not a number", excerpt(cells_[used_ - 1])));
    return *value;
  }

  void collect(const PlyType& type, std::size_t column, ColumnCollector& columns) {
    skip(type, 1);
    columns.add_cell(column, cells_[used_ - 1]);
  }

  void skip(const PlyType& /*type*/, std::uint64_t count) {
    used_ += count;
    if (used_ <= cells_.size()) return;
    throw InputError(rest_.empty() ? truncated_ply : "this line has fewer values than the header declares");
  }

 private:
  std::string_view file_;
  std::string_view rest_;
  std::string_view row_;
  std::vector<std::string_view> cells_;
  std::size_t used_ = 0;
  NumberReader numbers_;
};

// The field that each property of an element stands for. Empty for one that is none.
using PropertyFields = std::vector<std::optional<std::size_t>>;

ColumnMap vertex_columns(const PlyElement& vertex) {
  std::vector<std::string> labels;
  labels.reserve(vertex.properties.size());
  for (const PlyProperty& property : vertex.properties) {
    labels.push_back(property.length ? "a list of " + property.name : property.name);
  }
  ColumnMap map = map_columns(std::move(labels), Uvw::texture);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    if (!map.columns.at(axis)) throw InputError(fmt::format("the vertices have no property {}", field_names.at(axis)));
  }
  return map;
}

ColumnCollector vertex_collector(const PlyElement& vertex, const ColumnMap& map) {
  ColumnCollector columns(map);
  const std::optional<std::size_t> red = map.columns[red_field];
  if (red && vertex.properties[*red].type.bytes == 1) columns.set_white(white_in_8_bits);
  return columns;
}

PropertyFields fields_of(const ColumnMap& map) {
  PropertyFields fields(map.width());
  for (std::size_t field = 0; field < field_count; ++field) {
    if (const std::optional<std::size_t> column = map.columns.at(field)) fields[*column] = field;
  }
  return fields;
}

// A PLY file's properties cannot be renamed by --columns, so a doubt about them has no advice to go with it.
void describe_ply(ParticleFile& file, const PlyHeader& header, ColumnCollector& columns) {
  const ColumnMap& map = columns.map();
  file.format = header.order ? "binary PLY" : "ASCII PLY";
  record_columns(file, map, columns.finish());
  for (std::string& doubt : file.warnings) doubt.resize(std::min(doubt.size(), doubt.rfind(';')));
  if (map.conflict) file.warnings.push_back(*map.conflict + "; the first was used");
  const auto has_faces = [](const PlyElement& element) { return element.name == "face" && element.count > 0; };
  if (std::any_of(header.elements.begin(), header.elements.end(), has_faces)) file.part = "the vertices of a mesh";
}

// Refuses counts that the file is too short for, before any memory is reserved for them.
template <typename Body>
void check_ply_counts(const PlyHeader& header, const Body& body) {
  std::uint64_t left = body.bytes_left();
  for (const PlyElement& element : header.elements) {
    std::uint64_t record = 0;
    for (const PlyProperty& property : element.properties) record += Body::fewest_bytes(property);
    if (record > 0 && element.count > left / record) {
      throw InputError(fmt::format(
          "the header declares {} of the element {}, but the file has room for at most {}, so it is truncated or its "
          "count is too large",
          with_commas(element.count), element.name, with_commas(left / record)));
    }
    left -= element.count * record;
  }
}

// A polygon becomes a fan of triangles.
template <typename Body>
void read_ply_face(const PlyProperty& list, std::uint64_t length, std::uint64_t vertices, Body& body,
                   std::vector<std::uint32_t>& corners) {
  std::array<std::uint32_t, 3> triangle{};
  for (std::uint64_t corner = 0; corner < length; ++corner) {
    const double index = body.read(list.type);
    if (!(index >= 0.0 && index < static_cast<double>(vertices))) {
      throw InputError(fmt::format("it names vertex {}, and they run from 0 to {}", index, vertices - 1));
    }
    triangle = {corner == 0 ? static_cast<std::uint32_t>(index) : triangle[0], triangle[2],
                static_cast<std::uint32_t>(index)};
    if (corner >= 2) corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
}

// `take_list` reads the items of a list and returns true, or else leaves them to be skipped. `columns`, unless it is
// null, gets the values that are no list.
template <typename Body, typename TakeList>
void read_ply_record(const PlyElement& element, const PropertyFields& fields, Body& body, FieldValues& values,
                     ColumnCollector* columns, TakeList take_list) {
  body.begin_record();
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const PlyProperty& property = element.properties[index];
    if (const std::optional<std::size_t>& field = fields[index]) {
      values[*field] = body.read(property.type);
      if (columns != nullptr && columns->wants(index)) columns->add_number(index, values[*field]);
      continue;
    }
    if (columns != nullptr && !property.length) {
      body.collect(property.type, index, *columns);
      continue;
    }
    const double length = property.length ? body.read(*property.length) : 1.0;
    if (!(length >= 0.0 && length < 0x1p32)) throw InputError(fmt::format("a list cannot have {} items", length));
    if (property.length && take_list(property, static_cast<std::uint64_t>(length))) continue;
    body.skip(property.type, static_cast<std::uint64_t>(length));
  }
  body.end_record();
}

template <typename Body>
ParticleFile read_ply_body(const PlyHeader& header, Body body, const std::string& origin,
                           std::vector<std::uint32_t>* corners) {
  const auto vertex = std::find_if(header.elements.begin(), header.elements.end(),
                                   [](const PlyElement& element) { return element.name == "vertex"; });
  ColumnMap map;
  try {
    if (vertex == header.elements.end() || vertex->count == 0) throw InputError("there are no vertices");
    map = vertex_columns(*vertex);
    check_ply_counts(header, body);
    check_particle_count(vertex->count);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin, error.what()));
  }

  ParticleFile file;
  file.particles.reserve(vertex->count);
  ColumnCollector columns = vertex_collector(*vertex, map);
  FieldValues values{};
  for (const PlyElement& element : header.elements) {
    const bool wanted = &element == &*vertex;
    ColumnCollector* const collector = wanted && corners == nullptr ? &columns : nullptr;
    const PropertyFields taken = wanted ? fields_of(map) : PropertyFields(element.properties.size());
    const auto take_face = [&](const PlyProperty& list, std::uint64_t length) {
      if (corners == nullptr || element.name != "face" || !list.name.starts_with("vertex_ind")) return false;
      read_ply_face(list, length, vertex->count, body, *corners);
      return true;
    };
    std::uint64_t index = 0;
    try {
      for (; index < element.count && !taken.empty(); ++index) {
        read_ply_record(element, taken, body, values, collector, take_face);
        if (wanted) file.particles.push_back(particle_from(values));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}: {} {} of {}: {}", origin, body.place(), element.name, with_commas(index + 1),
                                   with_commas(element.count), error.what()));
    }
  }
  describe_ply(file, header, columns);
  return file;
}

}  // namespace

ParticleFile parse_ply(std::string_view bytes, const std::string& origin, std::vector<std::uint32_t>* corners) {
  const PlyHeader header = parse_ply_header(bytes, origin);
  return header.order ? read_ply_body(header, BinaryPlyBody(bytes, header.body, *header.order), origin, corners)
                      : read_ply_body(header, TextPlyBody(bytes, header.body), origin, corners);
}

}  // namespace substep::sim
