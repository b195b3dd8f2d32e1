#include "core/source_lines.hpp"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

namespace substep::sim {

std::string presumed_place(const std::string& source, std::size_t line) {
  std::istringstream lines(source);
  std::string file;
  std::size_t presumed = 1;
  for (std::string text; --line > 0 && std::getline(lines, text); ++presumed) {
    if (!text.starts_with("#line ")) continue;
    std::istringstream(text.substr(6)) >> presumed >> std::quoted(file);
    --presumed;
  }
  return fmt::format("{}:{}", file, presumed);
}

}  // namespace substep::sim
