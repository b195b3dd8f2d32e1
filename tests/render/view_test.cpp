// The camera, the colour maps and the choice of quality, which need no OpenGL.

#include "camera.hpp"
#include "colour_ramp.hpp"
#include "detail.hpp"

#include <gtest/gtest.h>
#include <glm/geometric.hpp>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

glm::vec2 seen_at(const render::OrbitCamera& camera, glm::vec3 point, const render::Fit& fit = {}) {
  const render::View view = camera.view(fit);
  const glm::vec3 seen = view.to_view * (point - view.eye);
  return view.focal_length * glm::vec2(seen) / seen.z;
}

TEST(Camera, WhatIsUnderTheCursorStaysThere) {
  render::OrbitCamera camera{{30}, {20}, 3.0F, {0.1F, 0.2F, 0.3F}};
  const glm::vec2 cursor(0.4F, -0.2F);
  const glm::vec3 point = camera.view().eye + camera.distance * camera.view().ray(cursor);
  camera.zoom(5, cursor);
  EXPECT_LT(camera.distance, 2.0F);
  EXPECT_LT(glm::distance(seen_at(camera, point), cursor), 1e-5F);
  camera.pan({-0.1F, 0.3F});
  EXPECT_LT(glm::distance(seen_at(camera, point), cursor + glm::vec2(-0.1F, 0.3F)), 1e-5F);
}

TEST(Camera, FramingFitsEveryCornerTightly) {
  render::OrbitCamera camera{{-110}, {25}};
  const glm::vec2 room(1.2F, 0.9F);
  camera.frame({1, 2, 3}, {4, 3, 5}, room);
  float fullest = 0.0F;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec2 place = seen_at(camera, glm::ivec3(1 + 3 * (corner % 2), 2 + corner / 2 % 2, 3 + 2 * (corner / 4)));
    fullest = std::max({fullest, 2 * std::abs(place.x) / room.x, 2 * std::abs(place.y) / room.y});
  }
  EXPECT_NEAR(fullest, 1.0F, 1e-4F);
}

TEST(Camera, AFitShrinksIntoTheRoomAndTheCursorStillHolds) {
  render::OrbitCamera camera{{30}, {20}, 3.0F, {0.1F, 0.2F, 0.3F}};
  EXPECT_EQ(render::Fit::into({.size = {2.0F, 1.0F}}, {0.8F, 0.4F}), render::Fit{});
  const render::Fit fit = render::Fit::into({.centre = {0.3F, 0.1F}, .size = {0.8F, 0.8F}}, {0.8F, 0.4F});
  const glm::vec3 edge = camera.view().eye + camera.distance * camera.view().ray({0.8F, -0.4F});
  const glm::vec2 cursor(0.7F, -0.1F);
  EXPECT_LT(glm::distance(seen_at(camera, edge, fit), cursor), 1e-5F);
  camera.zoom(5, fit.undo(cursor));
  EXPECT_LT(glm::distance(seen_at(camera, edge, fit), cursor), 1e-5F);
}

// By CIE L*, which the maps were not made in.
TEST(ColourMaps, LightnessRisesEvenly) {
  for (const char* map : {"aurora", "ember", "ice"}) {
    const render::ColourRamp ramp = render::colour_ramp(map);
    const auto lightness = [&](std::size_t tone) {
      return 116 * std::cbrt(glm::dot(ramp.at(tone), {0.2126F, 0.7152F, 0.0722F}));
    };
    const float mean_rise = (lightness(63) - lightness(0)) / 63;
    EXPECT_GT(mean_rise, 1.0F);
    for (std::size_t tone = 1; tone < 64; ++tone)
      EXPECT_NEAR((lightness(tone) - lightness(tone - 1)) / mean_rise, 1.0, 0.35) << map << tone;
  }
}

// Each level costs `ratio` times the one below.
render::Detail settle(render::DetailGovernor& governor, Milliseconds lowest_cost, double ratio = 2.5,
                      int* changes = nullptr) {
  for (int frame = 0; frame < 20'000; ++frame) {
    const render::Detail detail = governor.detail();
    governor.observe(
        lowest_cost * std::pow(ratio, static_cast<int>(detail.quality)) / static_cast<double>(detail.stride), 16ms,
        1'000'000);
    if (changes != nullptr && governor.detail().quality != detail.quality) ++*changes;
  }
  return governor.detail();
}

TEST(DetailGovernor, LowersTheQualityThenThinsAndRecovers) {
  render::DetailGovernor governor(render::Quality::high);
  governor.observe(5s, 16ms, 1'000'000);
  EXPECT_EQ(governor.detail().quality, render::Quality::high);
  EXPECT_EQ(settle(governor, 2ms).quality, render::Quality::medium);
  EXPECT_EQ(governor.detail().stride, 1U);
  EXPECT_EQ(settle(governor, 90ms).stride, 8U);
  EXPECT_EQ(governor.detail().quality, render::Quality::low);
  EXPECT_EQ(settle(governor, 1000s).stride, 128U);  // Never fewer than 4,096.
  EXPECT_EQ(settle(governor, 0.1ms).stride, 1U);
  EXPECT_EQ(governor.detail().quality, render::Quality::high);
}

TEST(DetailGovernor, TriesALevelThatIsTooDearLessAndLessOften) {
  render::DetailGovernor governor(render::Quality::low);
  int changes = 0;
  settle(governor, 3ms, 5.0, &changes);
  EXPECT_GT(changes, 0);
  EXPECT_LE(changes, 24);
}

TEST(DetailGovernor, APinnedQualityStays) {
  render::DetailGovernor governor(render::Quality::low);
  governor.pin(render::Quality::best);
  EXPECT_EQ(settle(governor, 90ms).quality, render::Quality::best);
  EXPECT_EQ(governor.detail().stride, 1U);
}

}  // namespace
}  // namespace substep::test
