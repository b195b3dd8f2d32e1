#pragma once

#include "scene/mesh.hpp"

#include <filesystem>
#include <string_view>

namespace substep::sim {

/// Whether its ending is that of a format of meshes. A PLY file is one only if it has faces.
[[nodiscard]] bool is_mesh_file(const std::filesystem::path& path);

/// Reads STL, OBJ or PLY, as the ending says. Throws InputError, which names the file.
[[nodiscard]] std::shared_ptr<const Mesh> load_mesh(const std::filesystem::path& path);
[[nodiscard]] std::shared_ptr<const Mesh> parse_mesh(std::string_view bytes, const std::filesystem::path& path);

}  // namespace substep::sim
