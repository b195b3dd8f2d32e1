#include "scene/slider_range.hpp"

#include <algorithm>
#include <cmath>

namespace substep::sim {
namespace {

constexpr double decade = 10.0;
constexpr double crowded_share = 0.15;  // Of an even slider. Nearer to 0, a value has too few pixels below it.
constexpr double lost_share = 0.01;     // Nearer still, not even a square scale gives it enough.

SliderRange around_by_ratio(const ParameterSpec& spec, double own) {
  SliderRange range{spec.slider_min, spec.slider_max, SliderRange::Scale::logarithmic};
  if (own <= 0.0) return range;
  if (own < range.min || own > range.max) return {own / decade, own * decade, range.scale};
  return {std::min(range.min, own / 2), std::max(range.max, own * 2), range.scale};
}

SliderRange around_evenly(const ParameterSpec& spec, double own) {
  SliderRange range{spec.slider_min, spec.slider_max};
  if (own > 0.0 && own < range.min / 2) return {own / 2, own * 2};
  const double end_zone = crowded_share * (range.max - range.min);
  if (own > range.max - end_zone) range.max = std::max(range.max, own + std::abs(own));
  if (own < range.min + end_zone) range.min = std::min(range.min, own > 0.0 ? own / 2 : own * 2);
  if (range.min == 0.0 && own > 0.0 && own < lost_share * range.max) range.max = own * decade;
  return range;
}

}  // namespace

SliderRange slider_range(const ParameterSpec& spec, double own) {
  const bool by_ratio = spec.slider_min > 0.0 && spec.slider_max > decade * spec.slider_min;
  SliderRange range = by_ratio ? around_by_ratio(spec, own) : around_evenly(spec, own);
  const bool stated = spec.slider_min == spec.min && spec.slider_max == spec.max;  // As a user's min and max are.
  range.min = stated ? spec.min : std::max(range.min, spec.min);
  range.max = stated ? spec.max : std::min(range.max, spec.max);
  if (range.min == 0.0 && own > 0.0 && own < crowded_share * range.max) range.scale = SliderRange::Scale::square;
  return range;
}

}  // namespace substep::sim
