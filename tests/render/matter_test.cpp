// Spheres and water, judged by their pixels.

#include "colour_ramp.hpp"
#include "support/render_fixture.hpp"

#include <glm/geometric.hpp>

namespace substep::test {
namespace {

using render::Quality;

constexpr unsigned red = 0;  // Tones of the candy palette.
constexpr unsigned blue = 47;

class Matter : public RenderFixture {
 protected:
  Matter() {
    picture.look.style = render::Style::spheres;
    picture.look.ramp = "candy";
  }

  void set_radius(float radius) { picture.snapshot.smallest_radius = picture.snapshot.largest_radius = radius; }

  void look_into_a_tank() {
    picture.view = render::OrbitCamera{{0}, {35}, 4.5F, {0, 0, -0.6F}}.view();
    picture.scenery.box = render::Scenery::Box::tank;
  }

  // A lattice, 0.05 apart, on the middle of the tank's floor.
  std::vector<Dot> slab(int layers, unsigned trait = 0) {
    set_radius(0.025F);
    std::vector<Dot> dots;
    for (int index = 0; index < 24 * 24 * layers; ++index) {
      const glm::ivec3 cell(index % 24 - 12, index / 24 % 24 - 12, index / 576 - 20);
      dots.push_back({0.05 * (glm::dvec3(cell) + 0.5), red, trait});
    }
    return dots;
  }
};

bool is_red(const render::Image& image, glm::dvec2 place) {
  return colour_at(image, place).r > colour_at(image, place).b + 20;
}

bool is_blue(const render::Image& image, glm::dvec2 place) {
  return colour_at(image, place).b > colour_at(image, place).r + 40;
}

// Flat discs would hide one another whole, by their centres.
TEST_F(Matter, SpheresCutIntoEachOtherInAnyOrder) {
  set_radius(0.5F);
  const Dot nearer{{0.1, -0.2, 0}, red};
  const Dot farther{{0.0, 0.2, 0}, blue};
  for (const render::Method method : {specialised, computed}) {
    const render::Image image = draw({nearer, farther}, method);
    EXPECT_TRUE(is_red(image, place_of({0.5, 0.05, 0})));
    EXPECT_TRUE(is_blue(image, place_of({0.5, 0.2, 0})));
    EXPECT_TRUE(is_blue(image, place_of({0, 0.68, 0})));
    EXPECT_FALSE(is_blue(image, place_of({0, 0.75, 0})));
    EXPECT_TRUE(image.rgb == draw({farther, nearer}, method).rgb);
  }
}

TEST_F(Matter, AnObstacleHidesWhatIsBehindItUnlessItIsGlass) {
  using Shape = render::Obstacle::Shape;
  set_radius(0.1F);
  picture.scenery.box = render::Scenery::Box::tank;
  const Dot behind{{-0.7, 0, 0}, blue};
  const Dot before{{0.7, 0.2, 0}, blue};
  for (const Shape shape : {Shape::box, Shape::sphere, Shape::cylinder, Shape::funnel}) {
    picture.scenery.obstacles = {{.shape = shape, .size = {0.4F, 0.3F, 0.4F}}};
    const render::Image image = draw({behind, before}, rasterised);
    EXPECT_EQ(is_blue(image, place_of(behind.position)), shape == Shape::funnel);
    EXPECT_TRUE(is_blue(image, place_of(before.position)));
  }
}

TEST_F(Matter, AMeshOfASphereLooksLikeOne) {
  constexpr int side = 41;
  look_into_a_tank();
  set_radius(0.1F);
  const render::Image bare = draw({});
  picture.scenery.obstacles = {
      {.shape = render::Obstacle::Shape::sphere, .centre = {0, 0, -0.5F}, .size = {0.4F, 0, 0}}};
  const render::Image exact = draw({});

  std::vector<float> samples;
  for (int index = 0; index < side * side * side; ++index) {
    const glm::ivec3 place(index % side, index / side % side, index / side / side);
    samples.push_back(glm::length(glm::vec3(place - side / 2)) - 16.0F);
  }
  picture.scenery.obstacles = {{.shape = render::Obstacle::Shape::mesh,
                                .centre = {0, 0, -0.5F},
                                .size = glm::vec3(0.5F),
                                .field = {std::make_shared<const std::vector<float>>(samples), glm::ivec3(side)}}};
  const render::Image marched = draw({});
  for (const glm::dvec3 point : {glm::dvec3(0, 0, -0.2), {0.2, 0.2, -0.5}, {0.2, -0.2, -0.5}, {0.39, 0.17, -1}}) {
    EXPECT_NEAR(grey_at(marched, place_of(point), 1) / grey_at(exact, place_of(point), 1), 1.0, 0.04);
  }
  EXPECT_GT(std::abs(grey_at(exact, place_of({0, 0, -0.2}), 1) / grey_at(bare, place_of({0, 0, -0.2}), 1) - 1.0), 0.1);
}

TEST_F(Matter, ABallShadesTheFloorAwayFromTheLight) {
  look_into_a_tank();
  picture.view = render::OrbitCamera{{45}, {60}, 4.0F, {0, 0, -1}}.view();
  set_radius(0.2F);
  const render::Image bare = draw({});
  const render::Image shaded = draw({{{0, 0, 0}}});
  const auto share = [&](glm::dvec3 point) {
    return grey_at(shaded, place_of(point), 1) / grey_at(bare, place_of(point), 1);
  };
  EXPECT_LT(share({0.78, 0.35, -1}), 0.75);
  EXPECT_NEAR(share({0.52, -0.62, -1}), 1.0, 0.03);
}

// The side that the key light never reaches has no shadow to account for it.
TEST_F(Matter, ACreviceIsDarker) {
  set_radius(0.25F);
  picture.scenery.low = glm::vec3(-2);
  picture.scenery.high = glm::vec3(2);
  const glm::dvec2 place = place_of({0.17, 0, -0.18});
  const double alone = grey_at(draw({{}}), place, 1);
  EXPECT_LT(grey_at(draw({{}, {{0.15, 0, -0.48}}}), place, 1), 0.9 * alone);
}

TEST_F(Matter, TonesFollowTheColourMap) {
  set_radius(0.3F);
  for (const char* map : {"aurora", "ember", "ice"}) {
    picture.look.ramp = map;
    double last = 0.0;
    for (const unsigned tone : {0U, 21U, 42U, 63U}) {
      const glm::dvec3 seen = colour_at(draw({{{}, tone}}), place_of({0.3, 0, 0}), 2);
      const glm::dvec3 meant = render::for_display(render::colour_ramp(map).at(tone));
      EXPECT_GT(glm::dot(glm::normalize(seen), glm::normalize(meant)), 0.96) << map << tone;
      const double lightness = glm::dot(seen, {0.21, 0.72, 0.07});
      EXPECT_GT(lightness, std::exchange(last, lightness) + 10) << map << tone;
    }
  }
}

TEST_F(Matter, WaterIsSmoothAndBluerWhereItIsDeeper) {
  look_into_a_tank();
  const auto roughness = [&](const render::Image& image) {
    double sum = 0.0;
    const glm::dvec2 middle = place_of({0, 0, -0.6});
    for (int x = -15; x < 15; ++x)
      sum += std::abs(grey_at(image, middle + glm::dvec2(x, 0)) - grey_at(image, middle + glm::dvec2(x + 1, 0)));
    return sum;
  };
  const double of_spheres = roughness(draw(slab(8)));
  picture.look.style = render::Style::water;
  const render::Image deep = draw(slab(8));
  EXPECT_LT(roughness(deep), of_spheres / 3);

  const glm::dvec3 through_deep = colour_at(deep, place_of({0, 0, -0.8}), 4);
  const glm::dvec3 through_shallow = colour_at(draw(slab(1)), place_of({0, 0, -0.8}), 4);
  EXPECT_GT(through_deep.b - through_deep.r, through_shallow.b - through_shallow.r + 20);
  picture.snapshot.trait = snapshot::Trait::spray;
  EXPECT_GT(colour_at(draw(slab(8, 12)), place_of({0, 0, -0.8}), 4).r, through_deep.r + 60);
}

// A post that stands in water seems to end higher up than it does.
TEST_F(Matter, WaterBendsTheLineOfSight) {
  look_into_a_tank();
  picture.look.style = render::Style::water;
  picture.scenery.highlighted = 0;
  const auto middle_row = [&](int layers) {
    picture.scenery.obstacles.clear();
    const render::Image bare = draw(slab(layers), rasterised);
    picture.scenery.obstacles = {{.centre = {-0.3F, 0, -1}, .size = {0.05F, 0.3F, 0.02F}}};
    const render::Image marked = draw(slab(layers), rasterised);
    glm::dvec2 sum{};
    for (int y = 0; y < size.height; ++y) {
      const double change = std::max(colour_at(marked, {160, y}).g - colour_at(bare, {160, y}).g, 0.0);
      sum += change * glm::dvec2(y + 0.5, 1);
    }
    return sum.x / sum.y;
  };
  EXPECT_NEAR(middle_row(0), place_of({-0.3, 0, -0.98}).y, 1.0);
  EXPECT_LT(middle_row(6), middle_row(0) - 2.0);
}

TEST_F(Matter, ThePathsAgreeAtEveryQuality) {
  look_into_a_tank();
  picture.scenery.obstacles = {
      {.shape = render::Obstacle::Shape::sphere, .centre = {0.4F, 0.5F, -0.7F}, .size = glm::vec3(0.3F)}};
  picture.snapshot.trait = snapshot::Trait::spray;
  std::vector<Dot> dots = slab(5);
  for (const Dot& drop : cloud(300, 0.2)) dots.push_back({drop.position, drop.tone, drop.tone / 4});
  for (const render::Style style : {render::Style::spheres, render::Style::water}) {
    picture.look.style = style;
    for (const Quality quality : {Quality::low, Quality::medium, Quality::high, Quality::best}) {
      picture.detail.quality = quality;
      const render::Image image = draw(dots, rasterised);
      EXPECT_GT(difference(image, draw({}, rasterised)), 2.0);
      EXPECT_LT(difference(image, draw(dots, computed)), 0.2) << render::name(quality);
      if (quality != Quality::low) continue;
      EXPECT_LT(difference(image, draw(dots, specialised)), 0.05);
    }
  }
}

}  // namespace
}  // namespace substep::test
