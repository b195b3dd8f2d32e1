#include "io/particle_writers.hpp"

#include "base/bytes.hpp"
#include "io/column_map.hpp"
#include "io/saved_columns.hpp"
#include "io/table_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <ostream>

namespace substep::sim {
namespace {

std::array<double, red_field> state_values(const Particle& p) {
  return {p.position.x, p.position.y, p.position.z, p.velocity.x, p.velocity.y, p.velocity.z, p.mass};
}

// White, if the colours can be written as whole numbers. A reader tells the scale by the brightest value, so very dark
// colours cannot.
std::optional<double> whole_white(const std::vector<glm::vec3>& colours) {
  float brightest = 0.0F;
  for (const glm::vec3 colour : colours) brightest = std::max({brightest, colour.x, colour.y, colour.z});
  if (colour_level(brightest, white_in_8_bits) <= 1.0) return std::nullopt;
  for (const double white : {white_in_8_bits, white_in_16_bits}) {
    if (has_whole_levels(colours, white)) return white;
  }
  return std::nullopt;
}

void append_colour_cells(std::string& row, glm::vec3 colour, std::optional<double> white, char separator) {
  for (const float channel : {colour.x, colour.y, colour.z}) {
    row += white ? fmt::format("{}", colour_level(channel, *white)) : fmt::format("{}", channel);
    row += separator;
  }
}

struct SavedPlyType {
  std::string_view name;
  void (*append)(std::string& bytes, double value) = nullptr;
};

template <typename Number>
void append_ply_value(std::string& bytes, double value) {
  bytes += bytes_of(std::array{static_cast<Number>(value)});
}

constexpr SavedPlyType saved_as_uchar{"uchar", append_ply_value<std::uint8_t>};
constexpr SavedPlyType saved_as_int{"int", append_ply_value<std::int32_t>};
constexpr SavedPlyType saved_as_float{"float", append_ply_value<float>};
constexpr SavedPlyType saved_as_double{"double", append_ply_value<double>};

// Other programs expect an opacity or a label as an integer.
SavedPlyType narrowest_ply_type(const std::vector<double>& values) {
  const auto all_whole_within = [&](double least, double most) {
    return std::all_of(values.begin(), values.end(),
                       [&](double value) { return value >= least && value <= most && value == std::floor(value); });
  };
  if (all_whole_within(0.0, std::numeric_limits<std::uint8_t>::max())) return saved_as_uchar;
  return all_whole_within(std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max())
             ? saved_as_int
             : saved_as_double;
}

}  // namespace

void write_table(std::ostream& out, const Particles& particles, const std::vector<Column>& extras,
                 const CarriedColumns& carried, char separator) {
  std::string row;
  const auto add = [&](const auto& cell) { fmt::format_to(std::back_inserter(row), "{}{}", cell, separator); };
  const auto end_row = [&] {
    row.back() = '\n';
    out << row;
    row.clear();
  };
  for (std::size_t field = 0; field < red_field; ++field) add(field_names.at(field));
  for (const Column& column : extras) add(cell_of_text(column.name));
  for (std::size_t field = red_field; field < field_count && !carried.colours.empty(); ++field)
    add(field_names.at(field));
  for (const CarriedColumn& column : carried.columns) add(cell_of_text(column.name));
  end_row();

  const std::optional<double> white = whole_white(carried.colours);
  for (std::size_t index = 0; index < particles.size(); ++index) {
    for (const double value : state_values(particles[index])) add(value);
    for (const Column& column : extras) add(column.values[index]);
    if (!carried.colours.empty()) append_colour_cells(row, carried.colours[index], white, separator);
    for (const CarriedColumn& column : carried.columns) {
      if (!column.texts.empty()) {
        add(cell_of_text(column.texts[index]));
      } else if (std::isnan(column.numbers[index])) {
        row += separator;
      } else {
        add(column.numbers[index]);
      }
    }
    end_row();
  }
}

void write_ply(std::ostream& out, const Particles& particles, const std::vector<Column>& extras,
               const CarriedColumns& carried) {
  out << fmt::format("ply\nformat binary_{}_endian 1.0\nelement vertex {}\n",
                     std::endian::native == std::endian::little ? "little" : "big", particles.size());
  const auto declare = [&](SavedPlyType type, std::string_view name) {
    out << fmt::format("property {} {}\n", type.name, ply_property_name(std::string(name)));
  };
  for (std::size_t field = 0; field < red_field; ++field) declare(saved_as_double, field_names.at(field));
  for (const Column& column : extras) declare(saved_as_double, column.name);
  const bool in_bytes = has_whole_levels(carried.colours, white_in_8_bits);
  const SavedPlyType channel_type = in_bytes ? saved_as_uchar : saved_as_float;
  for (std::size_t field = red_field; field < field_count && !carried.colours.empty(); ++field) {
    declare(channel_type, field_names.at(field));
  }
  std::vector<std::pair<SavedPlyType, const CarriedColumn*>> properties;
  for (const CarriedColumn& column : carried.columns) {
    if (!column.texts.empty()) continue;
    properties.emplace_back(narrowest_ply_type(column.numbers), &column);
    declare(properties.back().first, column.name);
  }
  out << "end_header\n";

  std::string record;
  for (std::size_t index = 0; index < particles.size(); ++index) {
    record = bytes_of(state_values(particles[index]));
    for (const Column& column : extras) saved_as_double.append(record, column.values[index]);
    for (int channel = 0; channel < 3 && !carried.colours.empty(); ++channel) {
      const float value = carried.colours[index][channel];
      channel_type.append(record, in_bytes ? colour_level(value, white_in_8_bits) : static_cast<double>(value));
    }
    for (const auto& [type, column] : properties) type.append(record, column->numbers[index]);
    out << record;
  }
}

}  // namespace substep::sim
