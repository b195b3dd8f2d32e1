#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace substep::sim {

/// Throws InputError unless write_file could write `path`. Leaves no trace, so it can run before the work starts.
void check_writable(const std::filesystem::path& path);

/// What the earlier file must survive, should it come while the new one is written.
enum class Durability { kill, power_cut };

/// Writes a file beside `path` and then renames it, so that a failure or a kill never costs what was there.
/// Throws Error, with the system's reason.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write,
                Durability durability = Durability::kill);

}  // namespace substep::sim
