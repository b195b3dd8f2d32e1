#pragma once

#include "scene/distance_field.hpp"

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// Says which of a scene's tables places a mesh. The defaults leave the mesh in its file's coordinates.
struct MeshDeclaration {
  std::string table;
  const Mesh* mesh = nullptr;  ///< Needed only while the parameters are declared.

  [[nodiscard]] Vector3 centre() const;
  [[nodiscard]] Vector3 sides() const;
  [[nodiscard]] ParameterSpec size(Effect effect) const;
};

/// Of the mesh that `table` names. Throws InputError if its sides are all 0.
[[nodiscard]] std::shared_ptr<const DistanceField> field_of(const Scene& scene, const std::string& table,
                                                            const FieldShape& shape);

/// The keys of [mesh], for the particle source of that name.
[[nodiscard]] std::vector<ParameterSpec> mesh_source_parameters(const Mesh* mesh);

}  // namespace substep::sim
