#include "support/render_fixture.hpp"

#include <glm/geometric.hpp>

namespace substep::test {
namespace {

using namespace std::chrono_literals;
using render::Quality;
using Stars = RenderFixture;

TEST_F(Stars, AStarIsDrawnWhereItIsAndNotFromBehindTheCamera) {
  for (const auto& [method, quality] :
       {std::pair(rasterised, Quality::high), {computed, Quality::high}, {rasterised, Quality::low}}) {
    picture.detail.quality = quality;
    const render::Image image = draw({{{0.0, 0.9, 0.3}}}, method);
    glm::dvec3 sum{};
    for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
      if (image.rgb[3 * static_cast<std::size_t>(pixel)] > 100)
        sum += glm::dvec3(pixel % size.width, pixel / size.width, 1);
    }
    EXPECT_LT(glm::distance(glm::dvec2(sum) / sum.z + 0.5, place_of({0.0, 0.9, 0.3})), 1.0);
    EXPECT_TRUE(draw({{{5.0, 0.0, 0.0}}}, method).rgb == draw({}, method).rgb);
  }
}

TEST_F(Stars, ThePathsAgree) {
  std::vector<Dot> dots = cloud(4000);
  for (std::size_t index = 0; index < dots.size(); index += 5) dots[index].trait = index % 4;
  const render::Image sprites = draw(dots, rasterised);
  EXPECT_GT(difference(sprites, draw({})), 10.0);
  EXPECT_LT(difference(sprites, draw(dots, computed)), 0.2);

  picture.look.bloom = 0.0F;
  const render::Image unbloomed = draw(cloud(4000));
  picture.detail.quality = Quality::low;
  EXPECT_LT(difference(unbloomed, draw(cloud(4000))), 1.5);
}

TEST_F(Stars, AWindowGetsThePictureThatAnImageDoes) {
  const render::Image direct = draw(cloud(500), computed);
  EXPECT_GT(difference(direct, draw({}, computed)), 1.0);
  as_in_a_window = true;
  EXPECT_TRUE(draw(cloud(500), computed).rgb == direct.rgb);
}

TEST_F(Stars, ThinningKeepsTheLight) {
  const double whole = brightness(draw(cloud(40'000)));
  picture.detail.stride = 4;
  EXPECT_NEAR(brightness(draw(cloud(40'000))) / whole, 1.0, 0.1);
}

TEST_F(Stars, BloomLightsTheSkyAroundAndHighlightsRollOff) {
  const auto grey = [&](float exposure, float bloom, double aside) {
    picture.look.exposure = exposure;
    picture.look.bloom = bloom;
    return grey_at(draw(cloud(2000, 0.1)), place_of({0, aside, 0}), 2);
  };
  EXPECT_GT(grey(1, 1, 0.7), grey(1, 0, 0.7) + 3);
  EXPECT_GT(grey(0.02F, 0, 0) - grey(0.01F, 0, 0), 2 * (grey(0.64F, 0, 0) - grey(0.32F, 0, 0)));
  EXPECT_GT(grey(0.64F, 0, 0), grey(0.32F, 0, 0));
}

TEST_F(Stars, TonesAndPopulationsGiveTheColour) {
  picture.look.exposure = 0.05F;
  const auto colour = [&](unsigned tone, snapshot::Population population) {
    std::vector<Dot> dots = cloud(1000, 0.1);
    for (Dot& dot : dots) dot = {dot.position, tone, static_cast<unsigned>(population)};
    return colour_at(draw(dots), place_of({}), 3);
  };
  const glm::dvec3 old = colour(0, snapshot::Population::star);
  const glm::dvec3 young = colour(63, snapshot::Population::star);
  const glm::dvec3 nebula = colour(63, snapshot::Population::nebula);
  EXPECT_GT(old.r, old.b + 30);
  EXPECT_GT(young.b, young.r + 30);
  EXPECT_GT(nebula.r, nebula.g + 30);
  EXPECT_LT(colour(63, snapshot::Population::halo).b, young.b / 2);
  EXPECT_LT(colour(63, snapshot::Population::dust).b, young.b / 2);
  picture.look.shows_quantity = true;
  EXPECT_GT(colour(63, snapshot::Population::nebula).b, colour(63, snapshot::Population::nebula).r + 30);
}

TEST_F(Stars, ATrailFadesWithPlayedTimeAlone) {
  picture.look.trails = 1s;
  const auto left_behind = [&](Seconds played) {
    picture.played = played;
    return grey_at(draw({{{0, 1, 0}}}), place_of({0, -1, 0}));
  };
  const double sky = left_behind(0s);
  draw({{{0, -1, 0}}});
  const double fresh = left_behind(0s);
  EXPECT_GT(fresh, sky + 100);
  EXPECT_NEAR(left_behind(0s), fresh, 1.0);
  EXPECT_LT(left_behind(0.5s), fresh - 30);
  EXPECT_NEAR(left_behind(5s), sky, 1.0);
}

}  // namespace
}  // namespace substep::test
