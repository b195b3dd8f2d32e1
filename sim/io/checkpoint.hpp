#pragma once

#include "scene/scene.hpp"

namespace substep::sim {

inline constexpr int checkpoint_format_version = 1;

/// Whether the file starts as a checkpoint does, or is named as one.
[[nodiscard]] bool is_checkpoint(const std::filesystem::path& path);
/// Whether `path` ends in .substep.
[[nodiscard]] bool named_as_checkpoint(const std::filesystem::path& path);

/// The earlier file stays whole until the new one is on the disk.
void save_checkpoint(const std::filesystem::path& path, const Scene& scene, const SavedState& state);

/// The checkpoint's own scene, set to resume it. Throws InputError if the file is damaged, or from a later version.
[[nodiscard]] Scene load_checkpoint(const std::filesystem::path& path);
[[nodiscard]] Scene parse_checkpoint(std::string_view bytes, const std::string& origin);

}  // namespace substep::sim
