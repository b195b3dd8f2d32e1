#pragma once

// What a scene can be saved as.

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// Whether `path` is named as an image or a .npy file, and the scene has fields.
[[nodiscard]] bool saves_field(const Scene& scene, const std::filesystem::path& path);
/// A sentence for the user, if the scene has nothing that a file of this name could hold.
[[nodiscard]] std::optional<std::string> why_not_saved_as(const Scene& scene, const std::filesystem::path& path);

}  // namespace substep::sim
