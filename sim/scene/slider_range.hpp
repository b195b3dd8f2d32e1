#pragma once

#include <substep/sim/parameters.hpp>

namespace substep::sim {

struct SliderRange {
  /// `square` gives more of the way to the values near 0.
  enum class Scale { linear, square, logarithmic };

  double min = 0.0;
  double max = 1.0;
  Scale scale = Scale::linear;
};

/// The range of a live parameter's slider, in a scene whose own value is `own`. The declared range suits the built-in
/// scenes. It is widened where `own` is near an end, and replaced where `own` shows that the scene has other units.
[[nodiscard]] SliderRange slider_range(const ParameterSpec& spec, double own);

}  // namespace substep::sim
