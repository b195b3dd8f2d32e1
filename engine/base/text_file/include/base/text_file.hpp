#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace substep {

/// Reads a text file as UTF-8 with LF line ends. A byte-order mark gives the file's encoding, and a file without one is
/// UTF-8. Throws InputError if the file is unreadable, binary, or larger than `most_bytes`.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path, std::uint64_t most_bytes);
/// The same in bounded memory, by passing the text to `take` a block at a time. A block may end within a line.
void read_text_blocks(const std::filesystem::path& path, std::uint64_t most_bytes,
                      const std::function<void(std::string_view)>& take);

}  // namespace substep
