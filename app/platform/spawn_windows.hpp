#pragma once

#include "base/windows.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace substep::app {

/// UTF-16, from UTF-8.
[[nodiscard]] inline std::wstring widened(const std::string& text) {
  return std::filesystem::path(text).native();
}

/// The one line that a program's C library splits into `words` again.
[[nodiscard]] std::string command_line_of(const std::vector<std::string>& words);

struct Spawned {
  OwnedHandle process;
  OwnedHandle thread;
};

/// Starts a program that inherits handles. Throws std::system_error if it cannot be started.
[[nodiscard]] Spawned spawn(const std::vector<std::string>& words, DWORD flags, STARTUPINFOW& startup);

}  // namespace substep::app
