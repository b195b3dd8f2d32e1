#pragma once

#include "core/box.hpp"
#include "scene/distance_field.hpp"

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace substep::sim {

/// About 600 MB while the file is read.
inline constexpr std::size_t most_triangles = 4'000'000;

/// Triangles as a file gives them. They may be wound either way, and need not be joined or closed.
class Mesh {
 public:
  /// Three corners for each triangle. Throws InputError if there are none or too many, if one is not finite, or if all
  /// are in one place.
  explicit Mesh(std::vector<glm::vec3> corners);

  [[nodiscard]] const std::vector<glm::vec3>& corners() const { return corners_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }

  /// About the middle of its bounds. The last ones are kept, since obstacles share a mesh and a scene is built many
  /// times. It may be called on any thread.
  [[nodiscard]] std::shared_ptr<const DistanceField> field(const FieldShape& shape) const;

 private:
  std::vector<glm::vec3> corners_;
  Box bounds_;
  mutable std::mutex fields_mutex_;
  mutable std::deque<std::pair<FieldShape, std::shared_ptr<const DistanceField>>> fields_;
};

}  // namespace substep::sim
