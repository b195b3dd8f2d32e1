#include "colour_ramp.hpp"

#include <substep/error.hpp>

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <string>

namespace substep::render {
namespace {

/// A ramp passes evenly through five colours of Ottosson's Oklab, each a lightness, a chroma and a hue in degrees.
struct RampStops {
  std::string_view name;
  std::array<std::array<float, 3>, 5> stops;
};

constexpr std::array<RampStops, 10> ramp_stops{{
    {"aurora",
     {{{0.32F, 0.14F, 300}, {0.47F, 0.12F, 255}, {0.62F, 0.10F, 198}, {0.77F, 0.17F, 150}, {0.92F, 0.18F, 103}}}},
    {"ember",
     {{{0.28F, 0.12F, -70}, {0.445F, 0.17F, -28}, {0.61F, 0.19F, 20}, {0.775F, 0.15F, 62}, {0.94F, 0.11F, 100}}}},
    {"ice",
     {{{0.30F, 0.12F, 268}, {0.465F, 0.14F, 255}, {0.63F, 0.12F, 236}, {0.795F, 0.10F, 210}, {0.96F, 0.02F, 195}}}},
    {"sand", {{{0.56F, 0.13F, 38}, {0.68F, 0.13F, 55}, {0.77F, 0.11F, 72}, {0.84F, 0.09F, 82}, {0.91F, 0.05F, 88}}}},
    {"sea",
     {{{0.50F, 0.15F, 256}, {0.56F, 0.14F, 250}, {0.62F, 0.13F, 242}, {0.68F, 0.12F, 233}, {0.74F, 0.11F, 224}}}},
    {"candy", {{{0.60F, 0.22F, 5}, {0.80F, 0.16F, 72}, {0.76F, 0.16F, 158}, {0.64F, 0.16F, 245}, {0.58F, 0.22F, 315}}}},
    {"firefly",
     {{{0.22F, 0.09F, 270}, {0.30F, 0.09F, 255}, {0.46F, 0.09F, 215}, {0.72F, 0.15F, 165}, {1.0F, 0.17F, 118}}}},
    {"dusk",
     {{{0.72F, 0.14F, 215}, {0.62F, 0.19F, 262}, {0.62F, 0.22F, 325}, {0.70F, 0.19F, 392}, {0.86F, 0.15F, 440}}}},
    {"neon", {{{0.64F, 0.24F, -5}, {0.82F, 0.17F, 78}, {0.80F, 0.15F, 175}, {0.66F, 0.18F, 250}, {0.60F, 0.25F, 315}}}},
    {"flame",
     {{{0.92F, 0.12F, 92}, {0.74F, 0.18F, 50}, {0.60F, 0.22F, -5}, {0.56F, 0.21F, -75}, {0.72F, 0.15F, -130}}}},
}};

glm::vec3 from_oklch(glm::vec3 colour) {
  const float hue = glm::radians(colour.z);
  const glm::vec3 lab(colour.x, colour.y * std::cos(hue), colour.y * std::sin(hue));
  const glm::vec3 cones =
      lab * glm::mat3(1.0F, 0.3963378F, 0.2158038F, 1.0F, -0.1055613F, -0.0638542F, 1.0F, -0.0894842F, -1.2914855F);
  const glm::mat3 to_rgb(4.0767417F, -3.3077116F, 0.2309699F, -1.2684380F, 2.6097574F, -0.3413194F, -0.0041961F,
                         -0.7034186F, 1.7076147F);
  return glm::clamp((cones * cones * cones) * to_rgb, 0.0F, 1.0F);
}

// Roughly black-body, from 3,000 K to 20,000 K.
glm::vec3 star_colour(float tone) {
  const glm::vec3 warm =
      glm::mix(glm::vec3(1.0F, 0.46F, 0.17F), glm::vec3(1.0F, 0.86F, 0.70F), std::min(2 * tone, 1.0F));
  return glm::mix(warm, glm::vec3(0.24F, 0.52F, 1.25F), glm::smoothstep(0.42F, 0.95F, tone));
}

}  // namespace

ColourRamp colour_ramp(std::string_view name) {
  const auto known = std::ranges::find_if(ramp_stops, [&](const RampStops& r) { return r.name == name; });
  if (known == ramp_stops.end() && name != "stars") throw Error("there are no colours named " + std::string(name));
  const auto stop = [&](std::size_t index) {
    const auto& [lightness, chroma, hue] = known->stops.at(index);
    return glm::vec3(lightness, chroma, hue);
  };
  ColourRamp ramp;
  for (std::size_t index = 0; index < ramp.size(); ++index) {
    const float tone = static_cast<float>(index) / (snapshot::tones - 1);
    const std::size_t below = std::min<std::size_t>(4 * index / (snapshot::tones - 1), 3);
    ramp.at(index) = name == "stars"
                         ? star_colour(tone)
                         : from_oklch(glm::mix(stop(below), stop(below + 1), 4 * tone - static_cast<float>(below)));
  }
  return ramp;
}

glm::vec3 for_display(glm::vec3 linear) {
  return glm::convertLinearToSRGB(linear);
}

}  // namespace substep::render
