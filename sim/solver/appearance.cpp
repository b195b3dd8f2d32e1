#include "solver/appearance.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace substep::sim {

std::optional<Gauge> Appearance::chosen_gauge(const Parameters& parameters) const {
  const std::string word = parameters.word("look.colour");
  if (word == "own") return std::nullopt;
  std::vector<std::string> known{"own"};
  for (Gauge gauge : gauges) {
    if (word != "species") gauge.span *= parameters.number("look.range");
    if (gauge.word == word) return gauge;
    known.push_back(gauge.word);
  }
  throw InputError(
      fmt::format("this solver has no {} to colour by; look.colour must be {}", word, join(known, " or ")));
}

Appearance plain_appearance(const Placement& placement, const Parameters& parameters) {
  Appearance appearance{.frame = placement.extent};
  if (const double radius = parameters.number("camera.radius"); radius > 0.0) {
    appearance.frame = {.centre = parameters.vector("camera.centre"), .radius = radius};
  }
  appearance.gauges.push_back({.word = "speed", .label = "Speed", .span = parameters.number("look.top_speed")});
  appearance.smallest_radius = appearance.largest_radius =
      appearance.frame.radius * std::min(0.25 / std::cbrt(static_cast<double>(placement.count)), 0.03);
  return appearance;
}

}  // namespace substep::sim
