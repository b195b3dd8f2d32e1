#include "screenshot.hpp"
#include "star_renderer.hpp"

#include <gtest/gtest.h>
#include <glm/vec3.hpp>

#include <numeric>
#include <random>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

constexpr render::Size size{320, 180};
constexpr render::StarMethod splats{.splat_from = 0};
constexpr render::StarMethod plain{.plain = true};
constexpr std::array<render::StarMethod, 3> methods{{{}, splats, plain}};

// As snapshot/layout.hpp describes.
std::array<std::uint32_t, 2> pack(glm::dvec3 offset) {
  const auto bits = [](double d) { return static_cast<std::uint32_t>((d / (std::abs(d) + 1) + 1) * 131'072); };
  const std::uint32_t z = bits(offset.z);
  return {bits(offset.x) | z << 18U, bits(offset.y) | z >> 14U << 18U | 128U << 22U};
}

std::vector<glm::dvec3> cloud(std::size_t count) {
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests repeat exactly.
  std::normal_distribution<double> normal(0.0, 0.3);
  std::vector<glm::dvec3> points(count);
  for (glm::dvec3& point : points) point = {normal(random), normal(random), normal(random)};
  return points;
}

class Stars : public testing::Test {
 protected:
  // From the positive x axis, so that y is to the right and z is up.
  render::Image draw(const std::vector<glm::dvec3>& points, render::StarMethod method = {},
                     render::Detail detail = {}) {
    std::vector<std::array<std::uint32_t, 2>> words(points.size());
    std::transform(points.begin(), points.end(), words.begin(), pack);
    const std::size_t bytes = words.size() * sizeof words[0];
    const Gl& gl = surface->gl();
    const GlBuffer buffer(gl);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer.name());
    gl.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(bytes), words.data(), GL_STATIC_DRAW);
    render::StarRenderer renderer(gl, method);
    for (int frame = 0; frame < 2; ++frame) {  // Nothing may carry over.
      renderer.draw(*surface, {{0.0F}, {0.0F}, 3.0F},
                    {.snapshot = buffer.name(), .snapshot_bytes = bytes, .detail = detail});
    }
    EXPECT_EQ(gl.GetError(), GL_NO_ERROR);
    return render::read_pixels(*surface);
  }

  std::unique_ptr<render::Surface> surface = render::open_offscreen(size);
};

double brightness(const render::Image& image) {
  return std::accumulate(image.rgb.begin(), image.rgb.end(), 0.0) / static_cast<double>(image.rgb.size());
}

TEST_F(Stars, AStarIsDrawnWhereItIs) {
  for (const render::StarMethod method : methods) {
    const render::Image image = draw({{0.0, 0.9, 0.3}}, method);
    glm::dvec3 sum{};
    for (int pixel = 0; pixel < size.width * size.height; ++pixel) {
      if (image.rgb[3 * static_cast<std::size_t>(pixel)] > 100)
        sum += glm::dvec3(pixel % size.width, pixel / size.width, 1);
    }
    const auto focal_length = static_cast<double>(render::OrbitCamera::focal_length(size.height));
    EXPECT_NEAR(sum.x / sum.z + 0.5, size.width / 2.0 + focal_length * 0.3, 1.0);
    EXPECT_NEAR(sum.y / sum.z + 0.5, size.height / 2.0 - focal_length * 0.1, 1.0);
  }
}

TEST_F(Stars, AStarBehindTheCameraIsNotDrawn) {
  for (const render::StarMethod method : methods)
    EXPECT_TRUE(draw({{5.0, 0.0, 0.0}}, method).rgb == draw({}, method).rgb);
}

TEST_F(Stars, TheMethodsAgree) {
  const std::vector<glm::dvec3> points = cloud(4000);
  const render::Image sprites = draw(points);
  const auto difference = [&](const render::Image& other) {
    double sum = 0.0;
    for (std::size_t at = 0; at < sprites.rgb.size(); ++at) sum += std::abs(sprites.rgb[at] - other.rgb[at]);
    return sum / static_cast<double>(sprites.rgb.size());
  };
  EXPECT_GT(difference(draw({})), 10.0);
  EXPECT_LT(difference(draw(points, splats)), 0.2);
  EXPECT_LT(difference(draw(points, plain)), 1.5);
}

TEST_F(Stars, ThinningKeepsTheLight) {
  EXPECT_NEAR(brightness(draw(cloud(40'000), {}, {.stride = 4})) / brightness(draw(cloud(40'000))), 1.0, 0.1);
}

TEST(DetailGovernor, ThinsUnderSlowDrawingAndRecovers) {
  render::DetailGovernor governor;
  const auto run = [&](Milliseconds whole_cost) {
    for (int frame = 0; frame < 600; ++frame) {
      governor.observe(whole_cost / static_cast<double>(governor.detail().stride), 16ms, 1'000'000);
    }
    return governor.detail().stride;
  };
  governor.observe(5s, 16ms, 1'000'000);
  EXPECT_EQ(governor.detail().stride, 1U);
  EXPECT_EQ(run(90ms), 8U);
  EXPECT_EQ(run(1000s), 128U);  // Never fewer than 4,096.
  EXPECT_EQ(run(5ms), 1U);
}

}  // namespace
}  // namespace substep::test
