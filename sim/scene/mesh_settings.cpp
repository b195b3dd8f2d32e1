#include "scene/mesh_settings.hpp"

#include "core/arithmetic.hpp"
#include "scene/mesh.hpp"

#include <substep/error.hpp>

namespace substep::sim {

Vector3 MeshDeclaration::centre() const {
  return mesh != nullptr ? from_glm((mesh->bounds().low + mesh->bounds().high) / 2.0) : Vector3();
}

Vector3 MeshDeclaration::sides() const {
  return mesh != nullptr ? from_glm(mesh->bounds().size()) : Vector3();
}

ParameterSpec MeshDeclaration::size(Effect effect) const {
  return {.key = table + ".size", .help = "The sides of the box around it", .unit = "m", .effect = effect, .max = 1e9};
}

std::shared_ptr<const DistanceField> field_of(const Scene& scene, const std::string& table, const FieldShape& shape) {
  if (largest_of(shape.sides) < 1e-9) throw InputError(table + ".size must be above 0");
  const auto use = scene.meshes.find(table);
  if (use == scene.meshes.end() || !use->second.mesh) throw InputError(table + ".file has not been read");
  return use->second.mesh->field(shape);
}

}  // namespace substep::sim
