#pragma once

#include <substep/settings.hpp>

#include <string>

namespace substep {

/// Appends `change` to a frame's marks, unless it is empty or they are already long.
void add_mark(std::string& marks, std::string_view change);

/// Such as "budget 5 ms | target 144 Hz". Empty if nothing that a user sets has changed.
[[nodiscard]] std::string describe_change(const PacingSettings& before, const PacingSettings& after);

}  // namespace substep
