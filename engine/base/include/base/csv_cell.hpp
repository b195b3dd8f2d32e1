#pragma once

#include <string>

namespace substep {

/// Makes text one cell of one line in any CSV reader, and never a spreadsheet's formula.
[[nodiscard]] std::string as_cell(std::string text);

}  // namespace substep
