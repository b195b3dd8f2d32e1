#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace substep::sim {

/// Throws InputError unless write_file could write `path`. Leaves no trace, so it can run before the work starts.
void check_writable(const std::filesystem::path& path);

/// Writes a file beside `path` and then renames it, so that a failure or a kill never costs what was there.
/// Throws Error, with the system's reason.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace substep::sim
