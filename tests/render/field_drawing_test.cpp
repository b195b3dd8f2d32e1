#include "colour_ramp.hpp"
#include "support/render_fixture.hpp"

#include <glm/geometric.hpp>

#include <bit>
#include <functional>
#include <limits>

namespace substep::test {
namespace {

class FieldDrawing : public RenderFixture {
 protected:
  static constexpr std::uint32_t red = 0xFF0000FFU;
  static constexpr std::uint32_t green = 0xFF00FF00U;
  static constexpr std::uint32_t white = 0xFFFFFFFFU;

  FieldDrawing() { picture.view = render::OrbitCamera{.flat = true}.view(); }

  /// It reaches a radius each way, which is 78 pixels.
  void fill(glm::ivec2 counts, bool is_colour, const std::function<std::uint32_t(int, int)>& word_at) {
    picture.field = {.cells = counts, .is_colour = is_colour, .ramp = "ember"};
    cells.clear();
    for (int y = 0; y < counts.y; ++y) {
      for (int x = 0; x < counts.x; ++x) cells.push_back(word_at(x, y));
    }
  }
};

TEST_F(FieldDrawing, ColoursAreShownUnchangedWithTheFirstRowAtTheTop) {
  fill({3, 2}, true,
       [](int x, int y) { return static_cast<std::uint32_t>((10 + 100 * x) | (30 + 200 * y) << 8 | 77 << 16); });
  for (const render::Method method : {rasterised, specialised, computed}) {
    const render::Image image = draw({}, method);
    for (int x = 0; x < 3; ++x) {
      EXPECT_EQ(colour_at(image, {110 + 50 * x, 50}), glm::dvec3(10 + 100 * x, 30, 77));
      EXPECT_EQ(colour_at(image, {110 + 50 * x, 130}), glm::dvec3(10 + 100 * x, 230, 77));
    }
    EXPECT_LT(grey_at(image, {78, 90}), 12.0);  // Beyond its edge.
  }
}

TEST_F(FieldDrawing, NumbersGoAlongTheMapAndWhatIsNoNumberIsMagenta) {
  const std::array values{0.0F, 1.0F, 7.0F, std::numeric_limits<float>::quiet_NaN()};
  fill({4, 1}, false, [&](int x, int) { return std::bit_cast<std::uint32_t>(values.at(static_cast<std::size_t>(x))); });
  const render::ColourRamp ramp = render::colour_ramp("ember");
  const render::Image image = draw({});
  const auto miss = [&](int cell, glm::vec3 light) {
    return glm::distance(colour_at(image, {102 + 39 * cell, 90}), 255.0 * glm::dvec3(render::for_display(light)));
  };
  EXPECT_LT(miss(0, ramp.front()), 2.0);
  EXPECT_LT(miss(1, ramp.back()), 2.0);
  EXPECT_LT(miss(2, ramp.back()), 2.0);
  EXPECT_LT(miss(3, {1.0F, 0.0F, 1.0F}), 1.0);
}

// A pixel that read one cell would be black or white.
TEST_F(FieldDrawing, StripesFinerThanThePixelsBecomeAnEvenGreyOfHalfTheLight) {
  fill({1000, 1000}, true, [](int x, int y) { return (x + y) % 2 == 0 ? white : 0U; });
  for (const render::Quality quality : {render::Quality::low, render::Quality::high}) {
    picture.detail.quality = quality;
    const render::Image image = draw({});
    for (int x = 100; x < 220; ++x) ASSERT_NEAR(grey_at(image, {x, x - 70}), 180.0, 12.0) << x;
  }
  // At 64 cells a pixel it reads a sample of them, and every second one would be all of one colour.
  picture.view = render::OrbitCamera{.distance = 30.0F, .flat = true}.view();
  const render::Image image = draw({});
  for (int x = 154; x < 166; ++x) ASSERT_NEAR(grey_at(image, {x, x - 70}), 180.0, 12.0) << x;
}

TEST_F(FieldDrawing, ParticlesAreDrawnOverItInEveryStyle) {
  fill({2, 1}, true, [](int x, int) { return x == 0 ? red : green; });
  picture.snapshot = {
      .trait = snapshot::Trait::radius, .smallest_radius = 0.1F, .largest_radius = 0.1F, .has_extras = true};
  picture.look.true_colours = true;
  for (const render::Style style : {render::Style::stars, render::Style::spheres, render::Style::water}) {
    picture.look.style = style;
    const render::Image image = draw({{.position = {-0.5, 0.5, 0.0}, .colour = {0, 0, 255}}});
    const glm::dvec3 dot = colour_at(image, {121, 129});
    EXPECT_GT(dot.b, dot.r + 40);
    EXPECT_LT(glm::distance(colour_at(image, {100, 30}), {255, 0, 0}), 6.0);
    EXPECT_LT(glm::distance(colour_at(image, {220, 30}), {0, 255, 0}), 6.0);
  }
}

}  // namespace
}  // namespace substep::test
