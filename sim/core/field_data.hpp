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

}  // namespace substep::sim
