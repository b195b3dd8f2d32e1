#pragma once

#include "snapshot/layout.hpp"

#include <glm/vec3.hpp>

#include <array>
#include <string_view>

namespace substep::render {

/// A colour for each tone, in linear light.
using ColourRamp = std::array<glm::vec3, snapshot::tones>;

/// A word of look.palette or of look.map. A map's lightness rises evenly, as the eye sees it.
[[nodiscard]] ColourRamp colour_ramp(std::string_view name);
/// As a display takes it, from 0 to 1.
[[nodiscard]] glm::vec3 for_display(glm::vec3 linear);

}  // namespace substep::render
