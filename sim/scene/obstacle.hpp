#pragma once

#include <substep/sim/parameters.hpp>

#include <glm/mat3x3.hpp>

namespace substep::sim {

/// Their motions are a kernel's argument, and a device need allow only 1,024 bytes of those.
inline constexpr std::size_t most_obstacles = 8;

/// A solid that water and sand flow around. kernels/walls/surfaces.cl has the same shapes on the device.
struct Obstacle {
  enum class Shape { box, sphere, cylinder, funnel };

  std::string name;
  Shape shape = Shape::box;
  glm::dvec3 centre{};
  glm::dmat3 axes{1.0};
  glm::dvec3 size{};    ///< Half of a box's sides, or the radius, the neck and half of the height.
  glm::dvec3 travel{};  ///< It swings this far and back in each period, from rest.
  double period = 1.0;

  [[nodiscard]] glm::dvec3 centre_at(double time) const;
  [[nodiscard]] glm::dvec3 velocity_at(double time) const;
  /// Whether `point` is more than `margin` outside it, where it starts. Near an edge it may say no when it is.
  [[nodiscard]] bool clear_of(glm::dvec3 point, double margin) const;
};

/// The keys of [obstacles.NAME]. Throws InputError for an unknown shape.
[[nodiscard]] std::vector<ParameterSpec> obstacle_parameters(const std::string& name, const std::string& shape);
[[nodiscard]] std::vector<Obstacle> obstacles_of(const Parameters& parameters);

}  // namespace substep::sim
