#include "io/vtk.hpp"

#include "base/bytes.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "io/column_map.hpp"
#include "io/saved_columns.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <numeric>

namespace substep::sim {
namespace {

constexpr std::string_view xml_declaration = "<?xml version=\"1.0\"?>\n";
constexpr std::string_view entry_start = "    <DataSet timestep=\"";

// One byte that is not UTF-8, or one control character, would make a reader refuse the whole file.
std::string xml_attribute(std::string_view text) {
  const std::string quoted = nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string escaped;
  for (const char c : nlohmann::json::parse(quoted).get<std::string>()) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"' || c == '\t' || c == '\n' || c == '\r';
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : printable({&c, 1});
  }
  return escaped;
}

/// The arrays' bytes, which follow the XML, each after its length.
class AppendedData {
 public:
  /// Returns the element that refers to it.
  template <typename Value>
  [[nodiscard]] std::string add(std::string_view type, std::string_view name, std::size_t components,
                                const std::vector<Value>& values) {
    std::string element = fmt::format(
        "        <{} type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
        type == "String" ? "Array" : "DataArray", type, xml_attribute(name), components, bytes_.size());
    bytes_ += bytes_of(std::array<std::uint64_t, 1>{bytes_of(values).size()});
    bytes_ += bytes_of(values);
    return element;
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

template <typename Value>
std::vector<Value> each(const Particles& particles, Value Particle::*member) {
  std::vector<Value> values;
  values.reserve(particles.size());
  for (const Particle& particle : particles) values.push_back(particle.*member);
  return values;
}

std::string add_extras(AppendedData& data, const std::vector<Column>& extras) {
  std::string elements;
  for (std::size_t first = 0, components = 1; first < extras.size(); first += components) {
    const std::string& name = extras[first].name;
    const std::string stem = name.ends_with("_0") ? name.substr(0, name.size() - 2) : name;
    for (components = 1; first + components < extras.size() && stem != name; ++components) {
      if (extras[first + components].name != fmt::format("{}_{}", stem, components)) break;
    }
    std::vector<double> values(components * extras[first].values.size());
    for (std::size_t at = 0; at < values.size(); ++at)
      values[at] = extras[first + at % components].values[at / components];
    elements += data.add("Float64", components > 1 ? stem : name, components, values);
  }
  return elements;
}

std::string add_colours(AppendedData& data, const std::vector<glm::vec3>& colours) {
  if (colours.empty()) return "";
  if (!has_whole_levels(colours, white_in_8_bits)) return data.add("Float32", "colour", 3, colours);
  std::vector<std::uint8_t> levels;
  levels.reserve(3 * colours.size());
  for (const glm::vec3 colour : colours) {
    for (const float channel : {colour.x, colour.y, colour.z}) {
      levels.push_back(static_cast<std::uint8_t>(colour_level(channel, white_in_8_bits)));
    }
  }
  return data.add("UInt8", "colour", 3, levels);
}

std::string add_carried(AppendedData& data, const CarriedColumn& column) {
  if (column.texts.empty()) return data.add("Float64", column.name, 1, column.numbers);
  std::vector<char> strings;  // Each ends with a zero byte, so none may hold one.
  for (const std::string& text : column.texts) {
    std::replace_copy(text.begin(), text.end(), std::back_inserter(strings), '\0', '?');
    strings.push_back('\0');
  }
  return data.add("String", column.name, 1, strings);
}

}  // namespace

bool named_as_vtp(const std::filesystem::path& path) {
  return lower(path.extension().string()) == ".vtp";
}

void write_vtp(std::ostream& out, const Particles& particles, const std::vector<std::uint32_t>& ids,
               const std::vector<Column>& extras, const CarriedColumns& carried, double time) {
  AppendedData data;
  std::string point_data = data.add("Float64", "velocity", 3, each(particles, &Particle::velocity));
  point_data += data.add("Float64", "mass", 1, each(particles, &Particle::mass));
  const auto is_id = [](const CarriedColumn& column) { return column.name == "id"; };
  if (std::none_of(carried.columns.begin(), carried.columns.end(), is_id))
    point_data += data.add("UInt32", "id", 1, ids);
  point_data += add_extras(data, extras);
  point_data += add_colours(data, carried.colours);
  for (const CarriedColumn& column : carried.columns) point_data += add_carried(data, column);
  const std::string points = data.add("Float64", "position", 3, each(particles, &Particle::position));
  std::vector<std::int32_t> numbers(particles.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::string vertices = data.add("Int32", "connectivity", 1, numbers);
  std::iota(numbers.begin(), numbers.end(), 1);
  vertices += data.add("Int32", "offsets", 1, numbers);

  out << xml_declaration
      << fmt::format(R"(<VTKFile type="PolyData" version="1.0" byte_order="{0}Endian" header_type="UInt64">
  <PolyData>
    <FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{1}</DataArray>
    </FieldData>
    <Piece NumberOfPoints="{2}" NumberOfVerts="{2}" NumberOfLines="0" NumberOfStrips="0" NumberOfPolys="0">
      <PointData Vectors="velocity">
{3}      </PointData>
      <Points>
{4}      </Points>
      <Verts>
{5}      </Verts>
    </Piece>
  </PolyData>
  <AppendedData encoding="raw">
_)",
                     std::endian::native == std::endian::little ? "Little" : "Big", time, particles.size(), point_data,
                     points, vertices)
      << data.bytes() << "\n  </AppendedData>\n</VTKFile>\n";
}

void add_to_pvd(const std::filesystem::path& index, const std::filesystem::path& file, double time, bool fresh) {
  std::string entries;
  std::ifstream earlier(fresh ? std::filesystem::path() : index);
  for (std::string line; std::getline(earlier, line);) {
    if (!line.starts_with(entry_start)) continue;
    const std::string_view rest = std::string_view(line).substr(entry_start.size());
    if (parse_number(rest.substr(0, rest.find('"'))).value_or(time) < time) entries += line + "\n";
  }
  earlier.close();
  entries +=
      fmt::format("{}{}\" part=\"0\" file=\"{}\"/>\n", entry_start, time, xml_attribute(file.filename().string()));
  write_file(index, [&](std::ostream& out) {
    out << xml_declaration << "<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n"
        << entries << "  </Collection>\n</VTKFile>\n";
  });
}

}  // namespace substep::sim
