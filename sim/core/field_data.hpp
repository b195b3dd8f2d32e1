#pragma once

#include <substep/sim/values.hpp>

#include <string>

namespace substep::sim {

/// The most cells that a scene's fields may have in all, and so any one file: 1,024 cubed.
inline constexpr std::size_t most_cells = std::size_t{1} << 30U;

/// A field's values on the host, laid out as on the device: x runs fastest, and then y. In an image, y = 0 is the top
/// row. A vector of three takes the room of four.
struct FieldData {
  FieldSize size;
  ValueType type;  ///< Never `real`, but float or double.
  std::string bytes;
};

/// Of a field's buffer: its cells, up to a whole number of the words that buffers are filled with.
[[nodiscard]] inline std::size_t field_bytes(const FieldSize& size, ValueType type, Precision precision) {
  return (size.cells() * type.bytes(precision) + 3) / 4 * 4;
}

/// The name under which the store holds a field.
[[nodiscard]] inline std::string field_array(const std::string& field) {
  return "field " + field;
}

}  // namespace substep::sim
