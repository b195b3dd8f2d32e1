#include "matter/water_layers.hpp"

#include "matter/lighting.hpp"

#include <cmath>

namespace substep::render {
namespace {

// In balls' radii. Each pass hides the streaks that the wider one before it leaves.
constexpr std::array<float, 3> smoothing_reaches{4.5F, 3.0F, 1.2F};
constexpr int thickness_height =
    200;  // In pixels. Thickness is blurred anyway, and its wide sprites cost by the pixel.

}  // namespace

WaterLayers::WaterLayers(const Gl& gl, Method method)
    : smoothing_(gl, method, "matter/smooth_water.glsl"),
      thickness_painter_(gl, method, "matter/thickness.glsl"),
      thickness_blur_(gl, method, GL_RG16F),
      spray_painter_(gl, method, "matter/spray.glsl"),
      surfaces_{{{gl, GL_RGBA32F, GL_NEAREST}, {gl, GL_RGBA32F, GL_NEAREST}}},
      thickness_(gl, GL_RG32F),
      spray_(gl, GL_R16F, GL_NEAREST) {}

Uniforms WaterLayers::paint(const RenderTarget& balls, const Picture& picture, Effort effort) {
  const GLuint surface = smooth(balls, picture, effort.smoothing_taps);
  const GLuint thickness = paint_thickness(balls.size(), picture, effort.thickness_samples);
  const GLuint spray = paint_spray(balls.size(), surface, picture, effort.specks);
  return [=](Shader& shader) {
    shader.bind("surface", surface);
    shader.bind("thickness", thickness);
    shader.bind("spray", spray);
  };
}

GLuint WaterLayers::smooth(const RenderTarget& balls, const Picture& picture, int taps) {
  const float radius = ball_radii(picture).x;
  GLuint source = balls.texture();
  for (const float reach : smoothing_reaches) {
    if (picture.detail.quality == Quality::low && reach == smoothing_reaches[1]) continue;
    for (const std::size_t axis : {0U, 1U}) {
      source = smoothing_.run(surfaces_.at(axis).at(balls.size()), [&](Shader& shader) {
        shader.set(picture.view);
        shader.bind("source", source);
        shader.set("axis", glm::vec2(1 - axis, axis));
        shader.set("reach", reach * radius);
        shader.set("ball_radius", radius);
        shader.set("most_taps", taps);
      });
    }
  }
  return source;
}

GLuint WaterLayers::paint_thickness(Size size, const Picture& picture, std::size_t samples) {
  LightLayer layer{.snapshot = picture.snapshot, .stride = LightLayer::stride_for(picture, samples)};
  layer.uniforms = [&](Shader& shader) {
    shader.set(picture.view);
    shader.set("volume", std::pow(2.0F * picture.snapshot.largest_radius, 3.0F) * static_cast<float>(layer.stride));
    shader.set("spray_scale", spray_scale(picture));
  };
  const RenderTarget& target = thickness_.at(at_most(scaled(size, 1.0 / 3.0), thickness_height));
  thickness_painter_.paint(target, layer);
  return thickness_blur_.run(target);
}

GLuint WaterLayers::paint_spray(Size size, GLuint surface, const Picture& picture, int specks) {
  LightLayer layer{.snapshot = picture.snapshot, .stride = picture.detail.stride, .copies = specks};
  if (picture.snapshot.trait != snapshot::Trait::spray) layer.snapshot.count = 0;
  layer.uniforms = [&](Shader& shader) {
    shader.set(picture.view);
    set_scenery(shader, picture.scenery);
    shader.bind("surface", surface);
    shader.set("ball_radius", ball_radii(picture).x);
    shader.set("copies", static_cast<float>(specks));
  };
  return spray_painter_.paint(spray_.at(size), layer);
}

}  // namespace substep::render
