#include "io/column_arrays.hpp"

#include "base/text.hpp"
#include "core/arithmetic.hpp"
#include "io/field_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace substep::sim {
namespace {

// `value_of` takes a row and a component.
template <typename ValueOf>
std::shared_ptr<const std::string> array_bytes(std::size_t rows, ValueType type, Precision precision,
                                               ValueOf value_of) {
  std::string bytes(rows * type.bytes(precision), '\0');
  with_scalar_type(type.resolved(precision).scalar, [&]<typename Scalar>(Scalar) {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t component = 0; component < type.components; ++component) {
        const auto value = saturated<Scalar>(value_of(row, component));
        std::memcpy(&bytes[(row * type.lanes() + component) * sizeof(Scalar)], &value, sizeof(Scalar));
      }
    }
  });
  return std::make_shared<const std::string>(std::move(bytes));
}

}  // namespace

std::string argument_name(std::string_view column) {
  std::string name;
  for (const char c : lower(column)) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (plain || (!name.empty() && name.back() != '_')) name.push_back(plain ? c : '_');
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

const CarriedColumn* column_named(const CarriedColumns& carried, const std::string& array) {
  const std::vector<CarriedColumn>& columns = carried.columns;
  auto found = std::ranges::find(columns, array, &CarriedColumn::name);
  if (found == columns.end()) {
    found = std::ranges::find(columns, array, [](const CarriedColumn& column) { return argument_name(column.name); });
  }
  return found != columns.end() ? &*found : nullptr;
}

std::shared_ptr<const std::string> bytes_from_columns(const CarriedColumns& carried, const ArraySpec& array,
                                                      Precision precision) {
  std::vector<const std::vector<double>*> parts;
  for (std::size_t component = 0; component < array.type.components; ++component) {
    const CarriedColumn* column =
        column_named(carried, array.type.components == 1 ? array.name : fmt::format("{}_{}", array.name, component));
    if (column == nullptr || column->numbers.empty()) return nullptr;
    parts.push_back(&column->numbers);
  }
  return array_bytes(parts.front()->size(), array.type, precision,
                     [&](std::size_t row, std::size_t component) { return parts[component]->at(row); });
}

std::shared_ptr<const std::string> bytes_from_colours(const CarriedColumns& carried, std::size_t count, ValueType type,
                                                      Precision precision) {
  if (carried.colours.empty()) return nullptr;
  return array_bytes(count, type, precision, [&](std::size_t row, std::size_t component) {
    const bool given = row < carried.colours.size() && component < 3;
    return given ? static_cast<double>(carried.colours[row][static_cast<int>(component)]) : 1.0;
  });
}

void name_as_in_file(std::vector<Column>& columns, const CarriedColumns& carried) {
  for (Column& column : columns) {
    const CarriedColumn* own = column_named(carried, column.name);
    if (own != nullptr && !own->numbers.empty()) column.name = own->name;
  }
}

}  // namespace substep::sim
