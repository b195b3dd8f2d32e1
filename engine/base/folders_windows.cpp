#include "base/folders.hpp"

#include "base/windows.hpp"

#include <string>

namespace substep {

std::optional<std::filesystem::path> user_settings_folder() {
  return folder_under("APPDATA", "Substep");
}

// This one does not roam with the user to other machines, which have other GPUs.
std::optional<std::filesystem::path> user_cache_folder() {
  return folder_under("LOCALAPPDATA", "Substep\\Cache");
}

std::filesystem::path own_program_path() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

}  // namespace substep
