#pragma once

#include <substep/sim/values.hpp>

#include <glm/vec3.hpp>

#include <algorithm>
#include <cstdint>

namespace substep::sim {

template <typename Integer>
[[nodiscard]] constexpr Integer divide_up(Integer count, Integer size) {
  return (count + size - 1) / size;
}

[[nodiscard]] inline double share_of(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

[[nodiscard]] inline double product_of(glm::dvec3 vector) {
  return vector.x * vector.y * vector.z;
}

[[nodiscard]] inline double largest_of(glm::dvec3 vector) {
  return std::max({vector.x, vector.y, vector.z});
}

// The installed headers show no GLM.
[[nodiscard]] inline glm::dvec3 to_glm(Vector3 vector) {
  return {vector.x, vector.y, vector.z};
}

[[nodiscard]] inline Vector3 from_glm(glm::dvec3 vector) {
  return {vector.x, vector.y, vector.z};
}

}  // namespace substep::sim
