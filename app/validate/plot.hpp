#pragma once

#include "experiments.hpp"

namespace substep::app {

/// An SVG file.
[[nodiscard]] std::string draw_plot(const validation::Plot& plot);

}  // namespace substep::app
