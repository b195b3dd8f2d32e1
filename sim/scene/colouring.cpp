#include "scene/colouring.hpp"

#include "base/text.hpp"
#include "scene/common_settings.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <cmath>

namespace substep::sim {
namespace {

// In radii of the frame. Spheres of the first size over the cube root of their count fill a 64th of it, so the far ones
// can still be seen. The second keeps a handful of bodies from being huge.
constexpr double lone_radius = 0.25;
constexpr double largest_plain_radius = 0.03;

}  // namespace

Appearance plain_appearance(const Placement& placement, const Parameters& parameters) {
  const auto camera = parameters.as<CameraSettings>();
  Appearance appearance{.frame = camera.radius ? Extent{camera.centre, *camera.radius} : placement.extent};
  const auto look = parameters.as<LookSettings>();
  appearance.scales.push_back({.colouring = Colouring::speed, .label = "Speed", .span = look.top_speed});
  appearance.shows_velocity = look.shape != ParticleShape::round;
  appearance.smallest_radius = appearance.largest_radius =
      appearance.frame.radius *
      std::min(lone_radius / std::cbrt(static_cast<double>(placement.count)), largest_plain_radius);
  return appearance;
}

std::optional<ColourScale> chosen_scale(const Appearance& appearance, const Parameters& parameters) {
  const auto look = parameters.as<LookSettings>();
  if (look.colouring == Colouring::own) return std::nullopt;
  const ParameterSpec& choice = parameters.at("look.colour");
  std::vector<std::string> known{choice.words.front()};
  for (ColourScale scale : appearance.scales) {
    if (scale.colouring != Colouring::species) scale.span *= look.range;
    if (scale.colouring == look.colouring) return scale;
    known.push_back(choice.words.at(static_cast<std::size_t>(scale.colouring)));
  }
  throw InputError(
      fmt::format("this solver has no {} to colour by; look.colour must be {}", choice.text(), join(known, " or ")));
}

}  // namespace substep::sim
