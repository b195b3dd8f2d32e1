#pragma once

#include <substep/sim/values.hpp>

#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace substep::sim {

template <typename Integer>
[[nodiscard]] constexpr Integer divide_up(Integer count, Integer size) {
  return (count + size - 1) / size;
}

/// The nearest `Number`. For an integer that is within its range, and 0 for what is not a number.
template <typename Number>
[[nodiscard]] Number saturated(double value) {
  if constexpr (std::is_integral_v<Number>) {
    constexpr auto least = static_cast<double>(std::numeric_limits<Number>::min());
    constexpr double most = std::min(static_cast<double>(std::numeric_limits<Number>::max()), 0x1p63);
    value = std::isnan(value) ? 0.0 : std::clamp(std::round(value), least, most);
  }
  return static_cast<Number>(value);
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
