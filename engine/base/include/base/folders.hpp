#pragma once

// Where the system keeps things. None of the folders need exist yet.

#include <filesystem>
#include <optional>

namespace substep {

// Substep's own, among the user's. Empty for a user who has no home.
[[nodiscard]] std::optional<std::filesystem::path> user_settings_folder();
[[nodiscard]] std::optional<std::filesystem::path> user_cache_folder();

/// The file of the running program.
[[nodiscard]] std::filesystem::path own_program_path();

/// The folder that an environment variable names, and then `below`. Empty unless the variable is an absolute path.
[[nodiscard]] std::optional<std::filesystem::path> folder_under(const char* variable,
                                                                const std::filesystem::path& below);

}  // namespace substep
