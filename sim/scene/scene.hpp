#pragma once

#include "scene/parameters.hpp"
#include "solver/saved_state.hpp"

#include <filesystem>
#include <optional>

namespace substep::sim {

inline constexpr int scene_format_version = 1;

/// Users' own parameters have keys that start with this.
inline constexpr std::string_view user_prefix = "parameters.";

/// A user's OpenCL C, and how to run it.
struct UserKernel {
  std::filesystem::path file;  ///< Empty if the source is built in, or stands in the scene.
  std::string source;          ///< With the files that it includes, and #line directives.
  std::vector<std::string> start;
  std::vector<std::string> steps;
  std::vector<ArraySpec> arrays;
};

/// Particles that are listed, and not made by a source.
struct ParticleListing {
  std::string table;
  std::filesystem::path file;
  std::string columns;

  [[nodiscard]] bool empty() const { return table.empty() && file.empty(); }
  friend bool operator==(const ParticleListing&, const ParticleListing&) = default;
};

/// What to simulate, and how to look at it.
struct Scene {
  std::string name;
  std::string description;
  std::string solver;
  std::string source;  ///< What makes the particles, unless they are listed.
  ParticleListing listing;
  std::optional<UserKernel> kernel;
  Parameters parameters;

  SharedParticles particles;  ///< Those of the listing.
  bool has_masses = true;
  std::shared_ptr<const SavedState> resumed;
  std::string
      checkpoint;  ///< The name of the file that it was resumed from, less the ending. `name` is the one stored.
  std::optional<std::size_t> auto_count;     ///< What a count of `auto` came to, once the scene has run.
  std::vector<std::filesystem::path> files;  ///< The scene's own and then the kernel's, for those that are on disk.
  std::vector<std::string> notes;            ///< What was assumed in reading it.

  [[nodiscard]] Precision precision() const;
  /// Of the listing or the checkpoint.
  [[nodiscard]] std::optional<std::size_t> given_count() const;
  /// Reads the listing into `particles`. Throws InputError with the place.
  void load_listing();
  /// Takes a file's particles and its name in place of its own, and frames them.
  void take_particles(const std::filesystem::path& file, const std::string& columns);
};

[[nodiscard]] std::vector<std::string> built_in_scenes();

/// How much beside its own text a scene may read.
enum class Reach { text_only, kernel, kernel_and_particles };

/// Reads a built-in scene by name, a .toml file, or a folder's scene.toml. Throws InputError with the file and line.
[[nodiscard]] Scene load_scene(const std::string& name_or_path, Reach reach = Reach::kernel_and_particles);
/// `origin` names the text in messages. Its stem names the scene, and other files are found from its folder.
[[nodiscard]] Scene parse_scene(std::string_view text, const std::string& origin,
                                Reach reach = Reach::kernel_and_particles);

/// The text of a scene file that lies in `folder`. With no folder, the kernel's source stands in the text.
[[nodiscard]] std::string write_scene(const Scene& scene, const std::optional<std::filesystem::path>& folder);

}  // namespace substep::sim
