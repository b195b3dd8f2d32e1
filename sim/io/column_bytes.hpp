#pragma once

// Carried columns as one array of a checkpoint.

#include "core/carried_columns.hpp"

#include <string_view>

namespace substep::sim {

[[nodiscard]] std::string encode_columns(const CarriedColumns& carried);
/// Throws InputError unless the bytes are whole, and every column has the same length, of at most `most_rows`.
[[nodiscard]] CarriedColumns decode_columns(std::string_view bytes, std::size_t most_rows);

}  // namespace substep::sim
