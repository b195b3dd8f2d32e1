// True colours, sizes, darts and streaks, and finding and marking one particle.

#include "picking.hpp"
#include "support/render_fixture.hpp"

#include <glm/geometric.hpp>

namespace substep::test {
namespace {

class ParticleLooks : public RenderFixture {
 protected:
  struct Way {
    render::Style style;
    render::Method method;
  };
  static constexpr std::array<Way, 4> ways{{{render::Style::stars, specialised},
                                            {render::Style::stars, computed},
                                            {render::Style::spheres, specialised},
                                            {render::Style::spheres, computed}}};
  /// The pixels that a particle turns red.
  struct Patch {
    double area = 0.0;
    glm::dvec2 centre{};
    glm::dvec2 low{1e9};
    glm::dvec2 high{-1e9};

    [[nodiscard]] glm::dvec2 sides() const { return high - low + 1.0; }
  };

  ParticleLooks() {
    picture.snapshot = {
        .trait = snapshot::Trait::radius, .smallest_radius = 0.1F, .largest_radius = 0.1F, .has_extras = true};
    picture.look.true_colours = true;
    picture.look.bloom = 0.0F;
  }

  Patch patch_of(Dot dot, const Way& way) {
    dot.colour = {255, 0, 0};
    picture.look.style = way.style;
    const render::Image image = draw({dot}, way.method);
    Patch patch;
    for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
      const std::size_t first_byte = 3 * static_cast<std::size_t>(pixel);
      if (image.rgb[first_byte] < std::max(40, image.rgb[first_byte + 2] + 20)) continue;
      const glm::dvec2 place(pixel % size.width, pixel / size.width);
      patch = {patch.area + 1, patch.centre + place, glm::min(patch.low, place), glm::max(patch.high, place)};
    }
    patch.centre /= patch.area;
    return patch;
  }
};

TEST_F(ParticleLooks, EachHasItsOwnTrueColour) {
  picture.look.exposure = 0.5F;
  const std::vector<Dot> dots{{.position = {0, -0.6, 0}, .colour = {200, 0, 0}},
                              {.position = {0, 0, 0}, .colour = {0, 200, 0}},
                              {.position = {0, 0.6, 0}, .colour = {0, 0, 200}}};
  for (const auto& [style, method] : ways) {
    picture.look.style = style;
    const render::Image image = draw(dots, method);
    for (int channel = 0; channel < 3; ++channel) {
      const glm::dvec3 colour = colour_at(image, place_of(dots.at(static_cast<std::size_t>(channel)).position), 4);
      EXPECT_GT(colour[channel], colour[(channel + 1) % 3] + 30) << channel;
    }
  }
}

TEST_F(ParticleLooks, TwiceTheSizeCoversFourTimesTheAreaAndNoSizeHides) {
  for (const Way& way : ways) {
    EXPECT_NEAR(patch_of({.size = 2.0}, way).area / patch_of({}, way).area, 4.0, 0.7);
    EXPECT_EQ(patch_of({.size = 0.0}, way).area, 0.0);
  }
}

// Most of a dart is at its back.
TEST_F(ParticleLooks, ADartPointsAlongItsVelocity) {
  picture.look.shape = render::ParticleShape::darts;
  for (const Way& way : ways) {
    const Patch rightwards = patch_of({.velocity = {0, 1, 0}}, way);
    EXPECT_GT(rightwards.sides().x, 1.8 * rightwards.sides().y);
    EXPECT_LT(rightwards.centre.x, (rightwards.low.x + rightwards.high.x) / 2 - 1.5);
    const Patch downwards = patch_of({.velocity = {0, 0, -1}}, way);
    EXPECT_GT(downwards.sides().y, 1.8 * downwards.sides().x);
    EXPECT_LT(downwards.centre.y, (downwards.low.y + downwards.high.y) / 2 - 1.5);
  }
}

TEST_F(ParticleLooks, AStreakIsAsLongAsItIsFast) {
  picture.look.shape = render::ParticleShape::streaks;
  picture.look.streak = 1.0F;  // 78 pixels.
  picture.look.size = 0.3F;
  for (const Way& way : ways) {
    const glm::dvec2 fast = patch_of({.velocity = {0, 1, 0}}, way).sides();
    EXPECT_NEAR(fast.x, 78.0, 10.0);
    EXPECT_LT(fast.y, 12.0);
    EXPECT_NEAR(patch_of({.velocity = {0, 0.5, 0}}, way).sides().x, 39.0, 6.0);
  }
}

TEST_F(ParticleLooks, ThePathsAgreeOnDartsAndStreaksOfEveryHeading) {
  std::vector<Dot> dots = cloud(60, 0.6);
  for (Dot& dot : dots) dot.velocity = dot.position;
  picture.look.streak = 0.4F;
  for (const render::ParticleShape shape : {render::ParticleShape::darts, render::ParticleShape::streaks}) {
    picture.look.shape = shape;
    EXPECT_LT(difference(draw(dots, specialised), draw(dots, computed)), 0.1);
  }
}

TEST_F(ParticleLooks, AClickFindsTheFrontBallOrTheNearestStarAndNeverAHiddenOne) {
  const GlBuffer buffer = snapshot_of({{.position = {0, 0, 0}},
                                       {.position = {1, 0.12, 0}, .size = 2.0},
                                       {.position = {0, 0, 1}, .size = 0.0},
                                       {.position = {5, 0, 0}}});  // Behind the camera.
  picture.snapshot.buffer = picture.snapshot.extras_buffer = buffer.name();
  picture.snapshot.count = 4;
  const auto found_at = [&](glm::dvec3 point) {
    const glm::dvec2 place =
        (place_of(point) - glm::dvec2(size.width, size.height) / 2.0) / glm::dvec2(size.height, -size.height);
    return render::particle_at(surface->gl(), picture, place);
  };
  EXPECT_EQ(found_at({0, 0.02, 0}), 0U);
  EXPECT_EQ(found_at({0, 0, 1}), std::nullopt);
  picture.look.style = render::Style::spheres;
  EXPECT_EQ(found_at({0, 0.02, 0}), 1U);
}

TEST_F(ParticleLooks, TheMarkedParticleHasARingAroundIt) {
  const std::vector<Dot> dots{{.position = {0, -1, 0}}, {.position = {0, 1, 0.5}}};
  picture.look.exposure = 1e-3F;
  picture.marked = 1;
  const render::Image image = draw(dots);
  for (const glm::dvec2 offset : {glm::dvec2(9, 0), {-9, 0}, {0, 9}}) {
    EXPECT_GT(grey_at(image, place_of(dots[1].position) + offset), 150.0);
    EXPECT_LT(grey_at(image, place_of(dots[0].position) + offset), 30.0);
  }
}

}  // namespace
}  // namespace substep::test
