#include "io/column_collector.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>

namespace substep::sim {
namespace {

constexpr std::size_t most_missing_cells = std::size_t{1} << 27U;  // They take 3 GiB.

// A number would lose the zeros of 007, and the last digits of an id that is too long for a double.
bool is_spoilt_as_number(std::string_view cell, double value) {
  if (cell.starts_with('\'')) cell.remove_prefix(1);
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.size() > 1 && cell[0] == '0' && cell[1] >= '0' && cell[1] <= '9') return true;
  constexpr std::size_t digits_always_kept = std::numeric_limits<double>::digits10;
  return cell.size() > digits_always_kept && cell.find_first_not_of("0123456789") == std::string_view::npos &&
         cell != fmt::format("{}", std::abs(value));
}

// Empty unless every cell is blank or a number, with no doubt about which number.
std::optional<std::vector<double>> numbers_in_column(const Cells& cells, NumberReader reader, char separator) {
  const bool was_in_doubt = reader.could_be_thousands().has_value();  // The user has been warned of that already.
  std::vector<double> numbers;
  numbers.reserve(cells.size());
  try {
    for (const std::string_view written : cells) {
      const std::string_view cell = bare_cell(written);
      const std::optional<double> value = cell.empty() ? std::numeric_limits<double>::quiet_NaN() : reader.read(cell);
      if (!value || is_spoilt_as_number(cell, *value)) return std::nullopt;
      numbers.push_back(*value);
    }
  } catch (const InputError&) {
    return std::nullopt;  // Its decimal mark is not the file's.
  }
  const std::optional<std::string_view> grouped = was_in_doubt ? std::nullopt : reader.could_be_thousands();
  if (grouped && (separator == ';' || grouped->find(',') != std::string_view::npos)) return std::nullopt;
  return numbers;
}

// Empty if the values are on none of the usual scales, as a star's magnitudes r, g and b are not.
std::optional<double> white_of(const std::array<const CarriedColumn*, 3>& channels) {
  double brightest = 0.0;
  bool whole = true;
  for (const CarriedColumn* channel : channels) {
    if (channel->numbers.empty()) return std::nullopt;
    for (const double value : channel->numbers) {
      if (!(value >= 0.0)) return std::nullopt;
      brightest = std::max(brightest, value);
      whole = whole && value == std::floor(value);
    }
  }
  if (brightest <= 1.0) return 1.0;
  if (!whole || brightest > white_in_16_bits) return std::nullopt;
  return brightest <= white_in_8_bits ? white_in_8_bits : white_in_16_bits;
}

// Columns that share a name become NAME_0, NAME_1 and so on, as the parts of a vector are named.
void number_repeated_names(std::vector<CarriedColumn>& columns) {
  std::map<std::string, std::size_t> counts;
  for (const CarriedColumn& column : columns) ++counts[column.name];
  std::map<std::string, std::size_t> next;
  for (CarriedColumn& column : columns) {
    if (counts[column.name] == 1) continue;
    const std::string stem = column.name;
    while (counts.contains(column.name)) column.name = fmt::format("{}_{}", stem, next[stem]++);
  }
}

}  // namespace

ColumnCollector::ColumnCollector(ColumnMap map)
    : map_(std::move(map)), wanted_(map_.width(), true), columns_(map_.width()) {
  for (std::size_t field = 0; field < red_field; ++field) {
    if (const std::optional<std::size_t> column = map_.columns.at(field)) wanted_.at(*column) = false;
  }
}

void ColumnCollector::add_row(const Cells& row) {
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (wanted_[column]) columns_[column].cells.push_back(column < row.size() ? row[column] : std::string_view());
  }
  // Short rows under a very wide header would take far more memory than the file does.
  blanks_ += columns_.size() - std::min(row.size(), columns_.size());
  if (blanks_ > most_missing_cells) {
    throw InputError(
        fmt::format("the rows up to here lack over {} of the cells that the header names; remove the empty columns",
                    with_commas(most_missing_cells)));
  }
}

CollectedColumns ColumnCollector::finish(const NumberReader& numbers, char separator) {
  CollectedColumns collected{.uses = std::vector(map_.width(), ColumnUse::field)};
  std::vector<CarriedColumn> columns(map_.width());
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (!wanted_[index]) continue;
    Gathered gathered = std::exchange(columns_[index], {});
    CarriedColumn& column = columns[index];
    column.name = map_.name_of(index);
    if (gathered.cells.empty()) {
      column.numbers = std::move(gathered.numbers);
    } else if (auto values = numbers_in_column(gathered.cells, numbers, separator)) {
      column.numbers = std::move(*values);
    } else {
      column.texts.reserve(gathered.cells.size());
      for (const std::string_view cell : gathered.cells) column.texts.push_back(text_of_cell(cell));
    }
    collected.uses[index] =
        !column.texts.empty() ? ColumnUse::text : (column.numbers.empty() ? ColumnUse::none : ColumnUse::numbers);
  }
  if (map_.axes(red_field) == 3) {
    take_colours(columns, collected);
  } else if (packed_) {
    take_packed_colours(columns, collected);
  }
  std::erase_if(columns, [](const CarriedColumn& column) { return column.numbers.empty() && column.texts.empty(); });
  number_repeated_names(columns);
  collected.carried.columns = std::move(columns);
  return collected;
}

void ColumnCollector::take_colours(std::vector<CarriedColumn>& columns, CollectedColumns& collected) const {
  const auto place = [&](std::size_t channel) { return map_.columns.at(red_field + channel).value(); };
  const std::array<const CarriedColumn*, 3> channels{&columns[place(0)], &columns[place(1)], &columns[place(2)]};
  const std::optional<double> usual = white_of(channels);
  if (!usual) {
    collected.warnings.push_back(
        fmt::format("{}, {} and {} were kept as columns and not taken as a colour, since they are neither fractions of "
                    "1 nor whole numbers up to 65,535",
                    excerpt(channels[0]->name), excerpt(channels[1]->name), excerpt(channels[2]->name)));
    return;
  }
  const double white = std::max(*usual, white_.value_or(0.0));
  collected.carried.colours.reserve(channels[0]->numbers.size());
  for (std::size_t row = 0; row < channels[0]->numbers.size(); ++row) {
    const auto level = [&](std::size_t channel) {
      return static_cast<float>(channels.at(channel)->numbers[row] / white);
    };
    collected.carried.colours.emplace_back(level(0), level(1), level(2));
  }
  for (std::size_t channel = 0; channel < 3; ++channel) {
    collected.uses[place(channel)] = ColumnUse::colour;
    columns[place(channel)] = {};
  }
}

// The highest byte is the opacity if the name says so, and is then kept as a column of its own.
void ColumnCollector::take_packed_colours(std::vector<CarriedColumn>& columns, CollectedColumns& collected) const {
  CarriedColumn& column = columns.at(packed_->column);
  const bool in_a_float = packed_->packing == PackedColour::in_a_float;
  const auto fits = [&](double value) {
    return in_a_float ? std::abs(value) <= static_cast<double>(std::numeric_limits<float>::max())
                      : value >= -0x1p31 && value < 0x1p32;
  };
  if (column.numbers.empty() || !std::all_of(column.numbers.begin(), column.numbers.end(), fits)) return;
  for (double& value : column.numbers) {
    const auto bits = in_a_float ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                 : static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
    const auto level = [&](unsigned shift) { return static_cast<float>(((bits >> shift) & 0xFFU) / white_in_8_bits); };
    collected.carried.colours.emplace_back(level(16), level(8), level(0));
    value = bits >> 24U;
  }
  collected.uses[packed_->column] = ColumnUse::colour;
  if (std::exchange(column.name, "alpha") != "rgba") column = {};
}

}  // namespace substep::sim
