#pragma once

#include "core/appearance.hpp"
#include "snapshot/layout.hpp"

#include <cstddef>

namespace substep::sim {

/// What the snapshots of `count` particles hold of them. Those that a scene hides behind its field take no room.
[[nodiscard]] inline snapshot::Layout layout_of(const Appearance& appearance, std::size_t count) {
  return {
      .count = appearance.shows_particles ? count : 0,
      .has_extras = !appearance.colour_array.empty() || !appearance.size_array.empty() || appearance.shows_velocity};
}

}  // namespace substep::sim
