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
  bool has_extras = false;
  /// Holds them after `count` particles. A blend of two snapshots has none of its own, so it may not be `buffer`.
  GLuint extras_buffer = 0;
  GLuint extras_texture = 0;  ///< Which the renderer sets.
};

/// The plane of a field, at a z of 0, with its first row at the lowest y.
struct Field {
  GLuint buffer = 0;  ///< 0 until there is a snapshot.
  std::size_t first_word = 0;
  glm::ivec2 cells{1};
  bool is_colour = false;
  std::string ramp = "aurora";  ///< As colour_ramp takes it.
  glm::vec2 low{-1.0F};
  glm::vec2 high{1.0F};
};

enum class Style { stars, spheres, water };
/// All but `round` need extras.
enum class ParticleShape { round, darts, streaks };

struct Look {
  Style style = Style::stars;
  std::string ramp = "stars";   ///< As colour_ramp takes it.
  bool shows_quantity = false;  ///< Such as speed. Nothing else may then colour a particle.
  bool true_colours = false;    ///< Those of the snapshot's extras, in place of the ramp's.
  ParticleShape shape = ParticleShape::round;
  float streak = 0.05F;  ///< The length of one at the top speed.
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
  std::optional<Field> field;  ///< Under the particles, in place of the scenery. It needs the view of a flat camera.
  View view;
  Look look;
  Scenery scenery;
  Detail detail;
  Seconds played{};                   ///< Since the last picture, which trails fade by. 0 while paused.
  bool continues = false;             ///< Its particles have moved on from the last picture's, and have not been reset.
  std::optional<std::size_t> marked;  ///< A particle to draw a ring around.
};

}  // namespace substep::render
