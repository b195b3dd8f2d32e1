#pragma once

// A Pacer notes in a frame's mark when another program starts or stops using its GPU. The timeline, captures and traces
// all carry marks, so each shows it with no column or track of its own.

#include <optional>
#include <string_view>

namespace substep {

inline constexpr std::string_view gpu_shared_mark = "GPU shared";  ///< A colon and the evidence follow it.
inline constexpr std::string_view gpu_free_mark = "GPU no longer shared";
/// A capture has this property if the GPU was shared when its properties were taken.
inline constexpr std::string_view gpu_shared_property = "shared_gpu";

/// Whether the GPU is shared from this frame on. Empty if its marks do not say. The Pacer's own mark comes first.
[[nodiscard]] inline std::optional<bool> gpu_shared_after(std::string_view marks) {
  if (marks.starts_with(gpu_shared_mark)) return true;
  if (marks.starts_with(gpu_free_mark)) return false;
  return std::nullopt;
}

}  // namespace substep
