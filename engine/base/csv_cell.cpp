#include "base/csv_cell.hpp"

#include <algorithm>

namespace substep {

std::string as_cell(std::string text) {
  const auto breaks_out = [](char c) {
    return static_cast<unsigned char>(c) < ' ' || c == ',' || c == ';' || c == '"';
  };
  std::replace_if(text.begin(), text.end(), breaks_out, ' ');
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, 1, '\'');
  return text;
}

}  // namespace substep
