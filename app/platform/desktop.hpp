#pragma once

// What the user's system calls things, and how it opens a file.

#include "platform/helper_program.hpp"

#include <string_view>

namespace substep::app {

/// `path` as one word of a command that the user can paste into the system's shell.
[[nodiscard]] std::string shell_word(const std::string& path);

/// Opens a file as a double click would. Returns the helper that is doing it, or null where there is none to follow.
/// Throws std::system_error.
[[nodiscard]] std::unique_ptr<HelperProgram> open_with_usual_program(const std::filesystem::path& path);

/// Parts of messages.
struct DesktopWords {
  std::string_view opener;          ///< What open_with_usual_program starts.
  std::string_view opener_missing;  ///< Follows that name, when it cannot be found.
  std::string_view getting_ffmpeg;
};
[[nodiscard]] DesktopWords desktop_words();

}  // namespace substep::app
