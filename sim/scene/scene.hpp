#pragma once

#include "particles/particles.hpp"
#include "scene/parameters.hpp"

#include <optional>
#include <string>
#include <vector>

namespace substep::sim {

inline constexpr int scene_format_version = 1;

/// What to simulate, and how to look at it.
struct Scene {
  std::string name;
  std::string description;
  std::string solver;
  std::string source;                  ///< What makes the particles; empty when they are given.
  std::optional<Particles> particles;  ///< From a table in the scene, or from `--load`.
  Parameters parameters;
};

[[nodiscard]] std::vector<std::string> built_in_scenes();

/// Reads a built-in scene by name, or a .toml file. Throws InputError with the file and line.
[[nodiscard]] Scene load_scene(const std::string& name_or_path);
/// `origin` names the text in messages; its stem names the scene.
[[nodiscard]] Scene parse_scene(std::string_view text, const std::string& origin);

}  // namespace substep::sim
