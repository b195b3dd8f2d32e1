#pragma once

// Martin and Moyce's collapsing column, which is twice as high as it is wide.

#include "trial.hpp"

namespace substep::validation {

inline constexpr double column_width = 0.05715;  // 2.25 inches.
/// In T. A real gate takes time to lift, and this is the Lethe project's allowance for it.
inline constexpr double gate_delay = 0.175;

/// With the measurements in it.
[[nodiscard]] Plot column_plot();
/// The front at each tenth of T, up to `until`, as the plot has it.
[[nodiscard]] std::vector<glm::dvec2> follow_column_front(Trial& trial, double until);
/// Adds a curve, `shift` later, and its worst error in percent, which may be `most`.
void compare_fronts(const std::string& label, std::vector<glm::dvec2> fronts, double shift, double most,
                    Result& result);

}  // namespace substep::validation
