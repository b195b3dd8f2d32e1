#pragma once

// The files that a command is told to write: that they can be, that they replace no input, and that their names are
// true.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace substep::app {

using Path = std::optional<std::string>;

struct Output {
  std::string option;  ///< Such as "--save".
  Path path;
  std::string usual_format;               ///< What it holds unless its ending chooses another, such as "CSV".
  std::vector<std::string_view> endings;  ///< Those that it can be true to.
};

struct UsedFile {
  std::filesystem::path path;
  std::string role;            ///< Such as "the scene that would run".
  std::string replaceable_by;  ///< The option that may write over it, if any.
};

/// Throws InputError unless every output can be written, and is neither another output nor an input. Warns of each
/// whose name promises a format that it will not hold.
void check_outputs(const std::vector<Output>& outputs, std::vector<UsedFile> inputs);

enum class RunResult { sound, failed };

/// Where a run that has failed may write `path`: there if no file is, and otherwise under a new name beside it.
[[nodiscard]] std::string path_sparing_earlier_file(const std::string& path);

}  // namespace substep::app
