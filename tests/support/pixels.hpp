#pragma once

// Ways to look at a picture's pixels.

#include "screenshot.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <string>

namespace substep::test {

[[nodiscard]] render::Image read_png(const std::string& path);
/// The mean over a square that reaches `reach` pixels each way, from 0 to 255.
[[nodiscard]] glm::dvec3 colour_at(const render::Image& image, glm::dvec2 place, int reach = 0);
[[nodiscard]] double grey_at(const render::Image& image, glm::dvec2 place, int reach = 0);
[[nodiscard]] double brightness(const render::Image& image);
/// The mean over all channels of all pixels.
[[nodiscard]] double difference(const render::Image& one, const render::Image& other);

}  // namespace substep::test
