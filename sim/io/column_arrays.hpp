#pragma once

// Between the columns of a particle file and the arrays of a kernel.

#include "core/carried_columns.hpp"

#include <substep/sim/values.hpp>

#include <memory>

namespace substep::sim {

/// What a kernel calls a column: "Radius (m)" is radius_m.
[[nodiscard]] std::string argument_name(std::string_view column);
/// The column that an array of this name stands for. Null if there is none.
[[nodiscard]] const CarriedColumn* column_named(const CarriedColumns& carried, const std::string& array);

/// The bytes that an array starts with: the column of its name, or for a vector the columns NAME_0, NAME_1 and so on.
/// Null unless they are all there, and hold numbers.
[[nodiscard]] std::shared_ptr<const std::string> bytes_from_columns(const CarriedColumns& carried,
                                                                    const ArraySpec& array, Precision precision);
/// The same for `count` colours, of a `type` with three or four components. Particles past the file's are white. Null
/// if it has no colours.
[[nodiscard]] std::shared_ptr<const std::string> bytes_from_colours(const CarriedColumns& carried, std::size_t count,
                                                                    ValueType type, Precision precision);

/// Gives each of `columns` the name of the file's column that it stands for, if there is one.
void name_as_in_file(std::vector<Column>& columns, const CarriedColumns& carried);

}  // namespace substep::sim
