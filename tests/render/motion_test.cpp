// Particles between two snapshots, and the trails that they leave.

#include "motion/interpolator.hpp"
#include "support/render_fixture.hpp"

#include <glm/geometric.hpp>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

class Blending : public RenderFixture {
 protected:
  /// The particle `share` of the way from the last but one of `path` to the last. Both methods must agree.
  Dot between(const std::vector<Dot>& path, float share) {
    const Gl& gl = surface->gl();
    std::vector<GlBuffer> buffers;
    buffers.reserve(path.size());
    for (const Dot& dot : path) buffers.push_back(snapshot_of({dot}));
    const render::Move move{.before = buffers.front().name(),
                            .from = buffers[path.size() - 2].name(),
                            .to = buffers.back().name(),
                            .time_ratio = path.size() > 2 ? 1.0F : 0.0F};
    std::vector<Dot> results;
    for (const render::Method method : {rasterised, computed}) {
      render::Interpolator interpolator(gl, method);
      results.push_back(first_dot_in(interpolator.blend(move, 1, share, picture.scenery)));
    }
    EXPECT_EQ(gl.GetError(), GL_NO_ERROR);
    EXPECT_LT(glm::distance(results[0].position, results[1].position), 1e-4);
    return results[0];
  }
};

void expect_at(const Dot& dot, glm::dvec3 position) {
  EXPECT_LT(glm::distance(dot.position, position), 2e-4)
      << dot.position.x << " " << dot.position.y << " " << dot.position.z;
}

TEST_F(Blending, AParticleMovesEvenlyAndItsColourWithIt) {
  const Dot dot = between({{{-0.1, 0.9, 1.3}, 10, 0}, {{0.1, 1.1, 1.0}, 30, 8}}, 0.25F);
  expect_at(dot, {-0.05, 0.95, 1.225});
  EXPECT_EQ(dot.tone, 15U);
  EXPECT_EQ(dot.trait, 2U);
  EXPECT_EQ(between({{{}, 62}, {{}, 1}}, 0.4F).tone, 62U);  // Round the end of the colours, and not through them all.
}

TEST_F(Blending, APeriodicBoxIsCrossedTheShortWay) {
  picture.scenery = {.box = render::Scenery::Box::periodic, .low = {-1.0, -0.2, 0.0}, .high = {1.0, 0.2, 1.0}};
  const std::vector<Dot> path{{{0.5, 0.18, 0.5}}, {{0.54, -0.14, 0.5}}};
  expect_at(between(path, 0.125F), {0.505, 0.19, 0.5});
  expect_at(between(path, 0.75F), {0.53, -0.16, 0.5});
}

TEST_F(Blending, AJumpIsNeverDrawnOnItsWay) {
  const std::vector<Dot> reborn{{{0.0, 0.0, 0.0}}, {{0.01, 0.0, 0.0}}, {{0.3, 0.2, 0.0}}};
  expect_at(between(reborn, 0.4F), reborn[1].position);
  expect_at(between(reborn, 0.6F), reborn[2].position);
  expect_at(between({{{0.9, 0.0, 0.0}}, {{-0.9, 0.0, 0.0}}}, 0.4F), {0.9, 0.0, 0.0});
  // As long a move is no jump for a particle that was already fast.
  expect_at(between({{{-0.3, -0.2, 0.0}}, reborn[1], reborn[2]}, 0.5F), {0.155, 0.1, 0.0});
}

class Trail : public RenderFixture {
 protected:
  /// The darkest and the brightest place between two heights, after a star has been drawn at each of `heights`.
  std::pair<double, double> after(render::Method method, const std::vector<double>& heights, double from, double to) {
    picture.look.trails = {};
    draw({}, method);
    picture.look.trails = 100s;
    picture.look.bloom = 0.0F;
    picture.played = 0.016s;
    render::Image image;
    for (const double height : heights) image = draw({{{0.0, 0.4 * height, height}}}, method);
    std::pair range(255.0, 0.0);
    for (int sample = 0; sample <= 100; ++sample) {
      const double height = std::lerp(from, to, sample / 100.0);
      const double grey = grey_at(image, place_of({0.0, 0.4 * height, height}), 1);
      range = {std::min(range.first, grey), std::max(range.second, grey)};
    }
    return range;
  }
};

TEST_F(Trail, IsAnEvenLineHoweverFastTheStar) {
  picture.continues = true;
  for (const render::Method method : {rasterised, computed}) {
    const auto [darkest, brightest] = after(method, {-0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.9}, -0.8, 0.5);
    EXPECT_GT(darkest, 100.0);
    EXPECT_GT(darkest, 0.85 * brightest);
  }
}

TEST_F(Trail, AJumpAWrapOrAResetLeavesNoStreak) {
  for (const render::Method method : {rasterised, computed}) {
    picture.scenery = {};
    picture.continues = true;
    const double sky = after(method, {-0.9}, -0.1, 0.1).second;
    EXPECT_GT(after(method, {-0.6, -0.2, 0.2}, -0.1, 0.1).first, sky + 50);
    EXPECT_NEAR(after(method, {-0.22, -0.2, 0.2}, -0.1, 0.1).second, sky, 1.0);

    picture.scenery = {.box = render::Scenery::Box::periodic, .low = {-1, -1, -0.24}, .high = {1, 1, 0.24}};
    EXPECT_NEAR(after(method, {-0.1, -0.2, 0.2}, -0.02, 0.02).second, sky, 1.0);

    picture.scenery = {};
    picture.continues = false;
    EXPECT_NEAR(after(method, {-0.2, 0.2}, -0.1, 0.1).second, sky, 1.0);
  }
}

}  // namespace
}  // namespace substep::test
