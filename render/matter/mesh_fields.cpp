#include "matter/mesh_fields.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace substep::render {

namespace {

void put_meshes_last(Scenery& scenery) {
  std::vector<Obstacle> ordered;
  std::optional<std::size_t> highlighted;
  for (const bool meshes : {false, true}) {
    for (std::size_t index = 0; index < scenery.obstacles.size(); ++index) {
      if ((scenery.obstacles[index].field.samples != nullptr) != meshes) continue;
      if (scenery.highlighted == index) highlighted = ordered.size();
      ordered.push_back(scenery.obstacles[index]);
    }
  }
  scenery.obstacles = std::move(ordered);
  scenery.highlighted = highlighted;
}

}  // namespace

void MeshFields::attach_to(Scenery& scenery) {
  put_meshes_last(scenery);
  std::vector<MeshField> wanted;
  glm::ivec3 counts{};
  for (Obstacle& obstacle : scenery.obstacles) {
    MeshField& field = obstacle.field;
    if (!field.samples) continue;
    const auto shared = std::ranges::find(wanted, field.samples, &MeshField::samples);
    field.first_layer = shared != wanted.end() ? shared->first_layer : counts.z;
    if (shared != wanted.end()) continue;
    wanted.push_back(field);
    counts = {std::max(counts.x, field.counts.x), std::max(counts.y, field.counts.y), counts.z + field.counts.z};
  }
  scenery.fields = texture_.name();
  if (std::ranges::equal(wanted, stacked_, {}, &MeshField::samples, &MeshField::samples)) return;
  stacked_ = std::move(wanted);
  upload(counts);
}

// The texture holds distances in spacings, which half floats keep finely near the surface at any scale.
void MeshFields::upload(glm::ivec3 counts) const {
  GLint longest = 0;
  gl_.GetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &longest);
  if (std::max({counts.x, counts.y, counts.z}) > longest) {
    throw Error(
        fmt::format("the scene has {} meshes of different files or sizes, which is more than this OpenGL's 3D "
                    "textures hold; use fewer",
                    stacked_.size()));
  }
  gl_.BindTexture(GL_TEXTURE_3D, texture_.name());
  gl_.TexImage3D(GL_TEXTURE_3D, 0, GL_R16F, counts.x, counts.y, counts.z, 0, GL_RED, GL_FLOAT, nullptr);
  gl_.TexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl_.TexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  for (const MeshField& field : stacked_) {
    std::vector<float> in_spacings = *field.samples;
    for (float& distance : in_spacings) distance /= field.spacing;
    gl_.TexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, field.first_layer, field.counts.x, field.counts.y, field.counts.z, GL_RED,
                      GL_FLOAT, in_spacings.data());
  }
}

}  // namespace substep::render
