#include "base/folders.hpp"

#include <mach-o/dyld.h>

#include <string>

namespace substep {

std::optional<std::filesystem::path> user_settings_folder() {
  return folder_under("HOME", "Library/Application Support/Substep");
}

std::optional<std::filesystem::path> user_cache_folder() {
  return folder_under("HOME", "Library/Caches/Substep");
}

std::filesystem::path own_program_path() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  path.pop_back();  // The size counts the terminator.
  return std::filesystem::canonical(path);
}

}  // namespace substep
