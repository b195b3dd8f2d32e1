#pragma once

#include "core/saved_state.hpp"

#include <substep/sim/scene.hpp>

#include <functional>

namespace substep::sim {

inline constexpr int checkpoint_format_version = 1;

[[nodiscard]] bool begins_as_checkpoint(const std::filesystem::path& path);
/// Whether `path` ends in .substep.
[[nodiscard]] bool named_as_checkpoint(const std::filesystem::path& path);

/// The earlier file stays whole until the new one is on the disk.
void save_checkpoint(const std::filesystem::path& path, const Scene& scene, const SavedState& state);

/// Turns the text of a scene into one, which needs the solvers.
using SceneParser = std::function<Scene(std::string_view text)>;

/// The checkpoint's own scene, set to resume it. Throws InputError if the file is damaged, or from a later version.
[[nodiscard]] Scene decode_checkpoint(std::string_view bytes, const std::string& origin, const SceneParser& parse);

}  // namespace substep::sim
