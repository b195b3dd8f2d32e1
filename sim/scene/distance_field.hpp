#pragma once

#include "core/box.hpp"

#include <span>
#include <vector>

namespace substep::sim {

/// What is made of a mesh.
struct FieldShape {
  glm::dvec3 sides{};  ///< It is stretched until its bounds have these.
  /// Sheets and thin parts are thickened to twice this, and the samples are half of it apart. With 0, the field is as
  /// fine as its memory and the mesh allow.
  double half_thickness = 0.0;
  bool hollow = false;  ///< Even a closed surface is only a sheet, with room inside it.

  friend bool operator==(const FieldShape&, const FieldShape&) = default;
};

/// Samples, on a cubic lattice about the origin, of the distance to a solid. It is negative inside.
///
/// The solid is all that cannot be reached from outside a mesh without crossing it, so the triangles' winding does not
/// matter, and neither do cracks narrower than two samples. kernels/walls/shapes.cl reads the same samples.
class DistanceField {
 public:
  DistanceField(std::span<const glm::vec3> corners, const Box& bounds, const FieldShape& shape);

  [[nodiscard]] glm::ivec3 counts() const { return counts_; }
  /// Between samples.
  [[nodiscard]] double spacing() const { return spacing_; }
  /// From the origin to the farthest sample along each axis.
  [[nodiscard]] glm::dvec3 reach() const { return glm::dvec3(counts_ - 1) * (spacing_ / 2.0); }
  /// With x running fastest.
  [[nodiscard]] const std::vector<float>& samples() const { return samples_; }
  /// Before any thickening. It is 0 if the mesh is only sheets.
  [[nodiscard]] double enclosed_volume() const { return enclosed_volume_; }

  /// Beyond the samples it is a little too small.
  [[nodiscard]] double distance_at(glm::dvec3 point) const;

 private:
  double spacing_;
  glm::ivec3 counts_{};
  std::vector<float> samples_;
  double enclosed_volume_ = 0.0;
};

}  // namespace substep::sim
