#pragma once

#include <filesystem>
#include <system_error>

namespace substep {

/// Waits until the file's bytes are on the disk. A full or failing disk may report its error only here, and not when
/// the bytes were written.
[[nodiscard]] std::error_code sync_to_disk(const std::filesystem::path& path);

}  // namespace substep
