#pragma once

// All that decides what a frame looks like. Lengths are in radii of the snapshot's frame, from its centre.

#include "camera.hpp"
#include "detail.hpp"
#include "gl/gl.hpp"
#include "snapshot/layout.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace substep::render {

/// A snapshot in an OpenGL buffer.
struct Snapshot {
  GLuint buffer = 0;
  std::size_t count = 0;
  snapshot::Trait trait = snapshot::Trait::population;
  float smallest_radius = 0.01F;
  float largest_radius = 0.01F;
};

enum class Style { stars, spheres, water };

struct Look {
  Style style = Style::stars;
  std::string ramp = "stars";   ///< As colour_ramp takes it.
  bool shows_quantity = false;  ///< Such as speed. Nothing else may then colour a particle.
  float size = 1.0F;
  float exposure = 1.0F;
  float glow = 1.0F;
  float bloom = 1.0F;
  Seconds trails{};
};

/// Distances to a mesh, on a cubic lattice that fills its obstacle's box.
struct MeshField {
  std::shared_ptr<const std::vector<float>> samples;  ///< With x running fastest.
  glm::ivec3 counts{};
  float spacing = 1.0F;  ///< In the samples' own unit.
  int first_layer = 0;   ///< Of the renderer's texture, which sets it.
};

struct Obstacle {
  enum class Shape { box, sphere, cylinder, funnel, mesh };

  Shape shape = Shape::box;
  glm::vec3 centre{};
  glm::mat3 axes{1.0F};
  glm::vec3 size{};  ///< Half of a box's or a field's sides, or the radius, the neck and half of the height.
  int colour = 0;    ///< Its index in matter/lighting.glsl.
  MeshField field;
};

/// The box and the obstacles around spheres and water. With a box, there is a floor under it.
struct Scenery {
  enum class Box { none, periodic, tank };

  Box box = Box::none;
  glm::vec3 low{-1.0F};
  glm::vec3 high{1.0F};
  std::vector<Obstacle> obstacles;  ///< At most 48.
  GLuint fields = 0;                ///< The texture of the meshes, which the renderer sets.
  std::optional<std::size_t> highlighted;
};

struct Picture {
  Snapshot snapshot;
  View view;
  Look look;
  Scenery scenery;
  Detail detail;
  Seconds played{};        ///< Since the last picture, which trails fade by. 0 while paused.
  bool continues = false;  ///< Its particles have moved on from the last picture's, and have not been reset.
};

}  // namespace substep::render
