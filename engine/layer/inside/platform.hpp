#pragma once

// What the layer needs of the operating system and the processor.

#include "layer/inside/shortcut.hpp"

#include <cstddef>
#include <cstdint>

namespace substep::layer {

/// Maps the channel at `path`, of `bytes`, for good, and leaves no descriptor open in the program. Null if that fails.
[[nodiscard]] void* map_shared(const char* path, std::size_t bytes);
[[nodiscard]] std::int32_t process_id();
/// Unique among all processes.
[[nodiscard]] std::uint32_t thread_id();
/// Has `action` called in the child after each fork.
void call_after_fork(void (*action)());

[[nodiscard]] inline Ticks read_ticks() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return static_cast<Ticks>(std::chrono::steady_clock::now().time_since_epoch().count());
#endif
}

}  // namespace substep::layer
