#pragma once

#include "core/appearance.hpp"
#include "core/saved_state.hpp"

#include <substep/sim/parameters.hpp>

namespace substep::sim {

/// That of any particles: coloured by speed, and of a size that suits their count.
[[nodiscard]] Appearance plain_appearance(const Placement& placement, const Parameters& parameters);

/// The scale that look.colour names, with its span multiplied by look.range. Empty for the particles' own colours.
/// Throws InputError if the appearance has no such scale.
[[nodiscard]] std::optional<ColourScale> chosen_scale(const Appearance& appearance, const Parameters& parameters);

}  // namespace substep::sim
