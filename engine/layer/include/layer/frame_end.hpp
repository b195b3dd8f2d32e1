#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace substep::layer {

/// The calls at which a recorded program's frame may end. Of two that recur equally often, the earlier here is the
/// likelier to close a turn of the loop.
enum class FrameEnd : std::uint8_t { swap, read, map, finish, wait, write, flush, none };

/// As `--frame-end` takes them.
inline constexpr std::array<std::string_view, 7> frame_end_names{"swap", "read",  "map",  "finish",
                                                                 "wait", "write", "flush"};

/// Starts the mark of a frame from which on they end elsewhere. What `describe` gives follows it.
inline constexpr std::string_view frame_end_mark = "frames now end at ";

/// Such as "a blocking read".
[[nodiscard]] inline std::string_view describe(FrameEnd end) {
  constexpr std::array<std::string_view, 8> phrases{"the swap", "a blocking read",    "a blocking map",
                                                    "clFinish", "clWaitForEvents",    "a blocking write",
                                                    "clFlush",  "nothing that recurs"};
  return phrases.at(static_cast<std::size_t>(end));
}

}  // namespace substep::layer
