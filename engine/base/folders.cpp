#include "base/folders.hpp"

#include <cstdlib>

namespace substep {

std::optional<std::filesystem::path> folder_under(const char* variable, const std::filesystem::path& below) {
  const char* value = std::getenv(variable);
  const std::filesystem::path folder(value != nullptr ? value : "");
  return folder.is_absolute() ? std::optional(folder / below) : std::nullopt;
}

}  // namespace substep
