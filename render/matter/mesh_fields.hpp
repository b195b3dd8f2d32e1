#pragma once

#include "picture.hpp"

namespace substep::render {

/// The distance fields of a scene's meshes, stacked along z in one 3D texture. Rays are marched through them, so a mesh
/// is lit, shadowed and refracted as the other shapes are, at a cost that does not depend on its triangles.
class MeshFields {
 public:
  explicit MeshFields(const Gl& gl) : gl_(gl), texture_(gl) {}

  /// Uploads the fields if they are not the last call's, tells `scenery` where they are, and puts its meshes last.
  /// Throws Error if they do not fit a texture.
  void attach_to(Scenery& scenery);

 private:
  void upload(glm::ivec3 counts) const;

  const Gl& gl_;
  GlTexture texture_;
  std::vector<MeshField> stacked_;
};

}  // namespace substep::render
