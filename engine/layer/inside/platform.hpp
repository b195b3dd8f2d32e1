#pragma once

// What the layer needs of the operating system.

#include <cstddef>
#include <cstdint>

namespace substep::layer {

/// Maps a file of exactly `bytes` for good, and leaves no descriptor open in the program. Null if that fails.
[[nodiscard]] void* map_shared(const char* path, std::size_t bytes);
[[nodiscard]] std::int32_t process_id();
/// Unique among all processes.
[[nodiscard]] std::uint32_t thread_id();
/// Has `action` called in the child after each fork.
void call_after_fork(void (*action)());

}  // namespace substep::layer
