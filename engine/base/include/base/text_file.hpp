#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace substep {

/// Reads a text file as UTF-8 with LF line ends, whether it was saved with a byte-order mark, as UTF-16, or with
/// another system's line ends. Throws InputError if it is unreadable, binary, or larger than `most_bytes`.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path, std::uint64_t most_bytes);
/// The same, in bounded memory. Blocks may end within a line.
void read_text_blocks(const std::filesystem::path& path, std::uint64_t most_bytes,
                      const std::function<void(std::string_view)>& take);

}  // namespace substep
