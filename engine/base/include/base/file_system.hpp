#pragma once

// What std::filesystem lacks, or does too roughly on some system.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <system_error>

namespace substep {

/// Waits until the file's bytes are on the disk. A full or failing disk may report its error only here, and not when
/// the bytes were written.
[[nodiscard]] std::error_code sync_to_disk(const std::filesystem::path& path);

/// Renames `draft` to `target` in one move, so that a reader finds either the earlier file or the new one.
[[nodiscard]] std::error_code replace_file(const std::filesystem::path& draft, const std::filesystem::path& target);

/// When the file was last written, as finely as its file system keeps that, in a unit of the system's own.
[[nodiscard]] std::optional<std::int64_t> write_stamp(const std::filesystem::path& path);

}  // namespace substep
