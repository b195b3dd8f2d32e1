#pragma once

// The tables of a scene whose keys depend on the scene itself: obstacles, meshes, emitters and drains.

#include <substep/sim/scene.hpp>

namespace substep::sim {

class SceneDocument;

/// Declares their parameters, and with `read_meshes` reads the files that they name.
void declare_tank_tables(SceneDocument& document, bool read_meshes, Scene& scene);

/// A scene with an emitter needs no other particles. With none, its count is what would fill a quarter of its tank.
void start_empty_if_sourceless(Scene& scene);

/// Adds the mesh in `file` as an obstacle, and returns a sentence that says where. One that does not lie in the tank is
/// scaled to stand in its middle. Throws InputError if the scene's solver takes no more obstacles.
[[nodiscard]] std::string add_mesh_obstacle(Scene& scene, const std::filesystem::path& file);

}  // namespace substep::sim
