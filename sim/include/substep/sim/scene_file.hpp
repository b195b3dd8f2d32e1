#pragma once

// Scenes from files. Each of these throws InputError with the file and the line.

#include <substep/sim/scene.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace substep::sim {

[[nodiscard]] std::vector<std::string> built_in_scenes();

/// Which of the files that a scene names are read with it.
enum class SceneFiles { none, kernel, kernel_and_particles };

/// Reads a built-in scene by name, a .toml file, or a folder's scene.toml.
[[nodiscard]] Scene load_scene(const std::string& name_or_path, SceneFiles files = SceneFiles::kernel_and_particles);
/// `origin` names the text in messages. Its stem names the scene, and other files are found from its folder.
[[nodiscard]] Scene parse_scene(std::string_view text, const std::string& origin,
                                SceneFiles files = SceneFiles::kernel_and_particles);

/// A checkpoint's own scene, set to go on from the saved state.
[[nodiscard]] Scene load_checkpoint(const std::filesystem::path& path);
/// The same from its bytes. `origin` names them in messages.
[[nodiscard]] Scene parse_checkpoint(std::string_view bytes, const std::string& origin);
/// Whether `path` is named as a checkpoint is, or begins as one does.
[[nodiscard]] bool is_checkpoint(const std::filesystem::path& path);

/// Reads the particles that the scene lists, if any.
void load_listing(Scene& scene);
/// Gives the scene a file's particles and name in place of its own, and points its camera at them. `columns` names the
/// columns of a table that has no header, as in "x,y,z,mass".
void use_particle_file(Scene& scene, const std::filesystem::path& file, const std::string& columns = "");

}  // namespace substep::sim
