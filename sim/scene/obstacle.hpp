#pragma once

#include "scene/distance_field.hpp"
#include "scene/mesh_settings.hpp"

#include <substep/sim/scene.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>

namespace substep::sim {

/// A solid that water and sand flow around. kernels/walls/shapes.cl has the same shapes on the device.
struct Obstacle {
  enum class Shape { box, sphere, cylinder, funnel, mesh };

  std::string name;
  Shape shape = Shape::box;
  glm::dvec3 centre{};
  glm::dmat3 axes{1.0};
  glm::dvec3 size{};    ///< Half of a box's or a mesh's sides, or the radius, the neck and half of the height.
  glm::dvec3 travel{};  ///< It swings this far and back in each period, from rest.
  double period = 1.0;
  glm::dvec3 spin{};                           ///< In radians a second, about the scene's axes through its centre.
  std::optional<double> density;               ///< Of a free body.
  int colour = 0;                              ///< The index of its word.
  std::shared_ptr<const DistanceField> field;  ///< Of a mesh.

  [[nodiscard]] glm::dvec3 centre_at(double time) const;
  [[nodiscard]] glm::dvec3 velocity_at(double time) const;
  /// How far it has turned from `axes`.
  [[nodiscard]] glm::dquat spun_at(double time) const;
  /// Where its travel and its spin have taken it, with no more of either to come.
  [[nodiscard]] Obstacle stopped_at(double time) const;
  /// Whether `point` is more than `margin` outside it, where it starts. Near an edge it may say no when it is.
  [[nodiscard]] bool clear_of(glm::dvec3 point, double margin) const;
  /// Half of the sides of a box around it, in its own axes. A funnel has no outer edge.
  [[nodiscard]] glm::dvec3 reach() const;
  /// From a point in its own axes. Negative inside. Not for a funnel.
  [[nodiscard]] double distance_from(glm::dvec3 own) const;
};

/// The keys of [obstacles.NAME]. `mesh` gives a mesh's defaults, and may be null. Throws InputError for an unknown
/// shape.
[[nodiscard]] std::vector<ParameterSpec> obstacle_parameters(const std::string& name, const std::string& shape,
                                                             const Mesh* mesh);
/// Meshes are thickened as FieldShape says. Throws InputError for keys that do not go together.
[[nodiscard]] std::vector<Obstacle> obstacles_of(const Scene& scene, double half_thickness = 0.0);
/// The NAMEs of a scene's tables [KIND.NAME], each of which has the key `key`.
[[nodiscard]] std::vector<std::string> names_of_tables(const Parameters& parameters, std::string_view kind,
                                                       std::string_view key);

}  // namespace substep::sim
