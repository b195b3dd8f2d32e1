#include "scene/mesh.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

constexpr std::size_t kept_fields = 100;  // Two for each obstacle that a scene may have. Each has up to 8 MB.
constexpr float farthest_corner = 1e9F;   // The range of a scene's lengths.

}  // namespace

Mesh::Mesh(std::vector<glm::vec3> corners) : corners_(std::move(corners)) {
  if (corners_.empty() || corners_.size() % 3 != 0) throw InputError("it has no triangles");
  if (corners_.size() / 3 > most_triangles) {
    throw InputError(fmt::format("it has {} triangles, and the limit is {}", with_commas(corners_.size() / 3),
                                 with_commas(most_triangles)));
  }
  bounds_ = {corners_[0], corners_[0]};
  for (std::size_t index = 0; index < corners_.size(); ++index) {
    const glm::vec3 corner = corners_[index];
    if (!(std::abs(corner.x) + std::abs(corner.y) + std::abs(corner.z) < farthest_corner / 2)) {
      throw InputError(fmt::format("triangle {} has a corner at ({:g}, {:g}, {:g}), which is out of range",
                                   with_commas(index / 3 + 1), corner.x, corner.y, corner.z));
    }
    bounds_ = {glm::min(bounds_.low, glm::dvec3(corner)), glm::max(bounds_.high, glm::dvec3(corner))};
  }
  if (bounds_.low == bounds_.high) throw InputError("all of its triangles are at one point");
}

std::shared_ptr<const DistanceField> Mesh::field(const FieldShape& shape) const {
  const std::lock_guard lock(fields_mutex_);
  const auto kept = std::ranges::find_if(fields_, [&](const auto& entry) { return entry.first == shape; });
  if (kept != fields_.end()) return kept->second;
  if (fields_.size() == kept_fields) fields_.pop_front();
  return fields_.emplace_back(shape, std::make_shared<const DistanceField>(corners_, bounds_, shape)).second;
}

}  // namespace substep::sim
