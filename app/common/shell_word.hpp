#pragma once

#include <string>

namespace substep::app {

/// A path as one word of a command that the user may paste into a shell.
[[nodiscard]] std::string shell_word(const std::string& path);

}  // namespace substep::app
