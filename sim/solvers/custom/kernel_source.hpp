#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace substep::sim {

/// Makes the compiler's messages name `file`, and count the next line as `line`.
[[nodiscard]] std::string line_directive(std::size_t line, std::string file);

/// A kernel file with the files that it includes written into it, so that a cache key or a checkpoint covers them all.
/// Adds each path to `files`. Throws InputError past 4 MiB in all.
[[nodiscard]] std::string read_kernel_source(const std::filesystem::path& path,
                                             std::vector<std::filesystem::path>& files);

/// The errors in a compiler's log, each as "FILE:LINE:COLUMN: what", with no more than the first few.
[[nodiscard]] std::string tidy_build_log(std::string_view log);

}  // namespace substep::sim
