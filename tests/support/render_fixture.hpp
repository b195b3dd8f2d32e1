#pragma once

// Pictures of made-up snapshots, for the tests of the renderer.

#include "renderer.hpp"
#include "screenshot.hpp"
#include "support/pixels.hpp"

#include <gtest/gtest.h>

namespace substep::test {

struct Dot {
  glm::dvec3 position{};
  unsigned tone = 32;
  unsigned trait = 0;
  // Its extras, which are packed only if the picture's snapshot has them.
  glm::uvec3 colour{255U};
  double size = 1.0;                   ///< 0 hides it.
  glm::dvec3 velocity{1.0, 0.0, 0.0};  ///< In top speeds.
};

inline constexpr render::Method rasterised{};
inline constexpr render::Method specialised{.specialised = true};
inline constexpr render::Method computed{.compute = true, .splat_from = 0};

/// The camera starts on the positive x axis, so that y is to the right and z is up.
class RenderFixture : public testing::Test {
 protected:
  static constexpr render::Size size{320, 180};

  /// Expects no OpenGL error. Each method keeps its renderer, so what carries over from an earlier picture shows.
  render::Image draw(const std::vector<Dot>& dots, render::Method method = specialised);
  /// With `cells` after them.
  [[nodiscard]] GlBuffer snapshot_of(const std::vector<Dot>& dots) const;
  [[nodiscard]] Dot first_dot_in(GLuint snapshot) const;
  /// Where a point is in the picture, from its top left corner, by a pinhole of the documented 42 degrees.
  [[nodiscard]] glm::dvec2 place_of(glm::dvec3 point) const;

  render::Picture picture{.view = render::OrbitCamera{}.view()};
  std::vector<std::uint32_t> cells;
  bool as_in_a_window = false;  ///< Where compute shaders cannot write.
  std::unique_ptr<render::Surface> surface = render::open_offscreen(size);

 private:
  std::map<std::pair<bool, bool>, render::Renderer> renderers_;
};

/// A ball of stars with Gaussian offsets.
[[nodiscard]] std::vector<Dot> cloud(std::size_t count, double width = 0.3);

}  // namespace substep::test
