#include "base/folders.hpp"

namespace substep {

std::optional<std::filesystem::path> user_settings_folder() {
  const auto chosen = folder_under("XDG_CONFIG_HOME", "substep");
  return chosen ? chosen : folder_under("HOME", ".config/substep");
}

std::optional<std::filesystem::path> user_cache_folder() {
  const auto chosen = folder_under("XDG_CACHE_HOME", "substep");
  return chosen ? chosen : folder_under("HOME", ".cache/substep");
}

std::filesystem::path own_program_path() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace substep
