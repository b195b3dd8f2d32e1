#include "stars/star_renderer.hpp"

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

// The light of all the stars together, and of all their glow, at an exposure of 1. More for the stars makes a galaxy
// grainy, and more for the glow makes it a fog.
constexpr float star_light = 0.2F;
constexpr float glow_light = 0.48F;
constexpr float usual_bloom = 0.45F;  // The share of the light that is added again as bloom, at a look.bloom of 1.
constexpr float dust_cross_section = 7.0F;  // In square radii, were every particle dust.
// In pixels. Glow and dust are smooth, and their wide sprites cost by the pixel, so they are drawn small and stretched.
// Dust needs more for its lanes.
constexpr int glow_height = 200;
constexpr int plain_glow_height = 90;
constexpr int dust_height = 400;
constexpr std::size_t fewest_glowing = 256;  // Fewer are separate bodies, and not a cloud.

// The glow is drawn from a sample of this many particles. More make it finer, at a cost in proportion.
std::size_t most_glowing(Quality quality) {
  constexpr std::array<std::size_t, 4> counts{16'384, 32'768, 98'304, 393'216};
  return counts.at(static_cast<std::size_t>(quality));
}

}  // namespace

StarRenderer::StarRenderer(const Gl& gl, Method method, GLuint ramp)
    : gl_(gl),
      ramp_(ramp),
      computed_(method.compute),
      star_painter_(gl, method, "stars/star.glsl"),
      dust_painter_(gl, method, "stars/dust.glsl"),
      lone_glow_dimming_(gl, method, "stars/dim_lone_glow.glsl"),
      glow_blur_(gl, method, GL_RGBA16F),
      trails_(gl, method),
      composite_(gl, method, "stars/composite.glsl"),
      bloom_(gl, method),
      tone_map_(gl, method, "stars/tone_map.glsl"),
      stars_(gl, GL_RGBA16F, GL_NEAREST),
      raw_glow_(gl, GL_RGBA32F, GL_NEAREST),  // Half floats lose light where hundreds of sprites are blended.
      glow_(gl, GL_RGBA16F),
      dust_(gl, GL_R16F),
      light_(gl, GL_RGBA16F),
      tone_mapped_(gl, GL_RGBA8) {}

void StarRenderer::draw(const Destination& destination, const Picture& picture) {
  const Size size = destination.size;
  const bool low = picture.detail.quality == Quality::low;
  const bool trailing = picture.look.trails > Seconds{};
  const Size own = low && trailing ? scaled(size, 0.5) : size;
  // Widths are in pixels of a picture 1,080 high. Very many stars are drawn narrower, which costs less than half.
  const float pixel = std::max(static_cast<float>(own.height) / 1080.0F, 0.67F) * picture.look.size;
  const float narrowest = (picture.snapshot.count > 300'000 ? 2.0F : 3.0F) * pixel;
  const LightLayer stars = layer_of(picture, {.stride = picture.detail.stride,
                                              .light = star_light,
                                              .widths = {std::max(narrowest, 2.0F), std::max(18.0F * pixel, 2.0F)}});
  const RenderTarget& glow = paint_glow(size, picture);
  if (!trailing) trails_.clear();
  if (low && !trailing && !computed_) {
    draw_plainly(destination, glow, stars);
    return;
  }

  const RenderTarget& points = stars_.at(own);
  const GLuint painted = star_painter_.paint(points, stars);
  const GLuint trails = trailing ? trails_.add(points, stars, picture) : painted;
  const GLuint dust = paint_dust(own, picture);
  const RenderTarget& light = light_.at(own);
  composite_.run(light, [&](Shader& shader) {
    shader.bind("stars", painted);
    shader.bind("trails", trails);
    shader.bind("glow", glow.texture());
    shader.bind("dust", dust);
  });
  const float bloom = low || picture.field ? 0.0F : usual_bloom * picture.look.bloom;
  tone_map(light, bloom > 0.0F ? bloom_.spread(light) : 0, bloom, destination);
}

LightLayer StarRenderer::layer_of(const Picture& picture, const Sprites& sprites) const {
  LightLayer layer{.snapshot = picture.snapshot, .stride = sprites.stride};
  if (sprites.glow_width == 0.0F) layer.shape = picture.look.shape;
  const float each =
      sprites.light * picture.look.exposure / static_cast<float>(std::max<std::size_t>(layer.drawn(), 1));
  layer.uniforms = [&picture, sprites, each, ramp = ramp_](Shader& shader) {
    shader.set(picture.view);
    shader.bind("ramp", ramp);
    shader.set("light", each);
    shader.set("glow_width", sprites.glow_width);
    shader.set("width_range", sprites.widths);
    shader.set("width_scale", picture.look.size);
    shader.set("populated", picture.snapshot.trait == snapshot::Trait::population);
    shader.set("tinted", !picture.look.shows_quantity);
    shader.set("true_colours", picture.look.true_colours);
    // Random brightness makes a sky, but it would spoil a scan, a flock or the tracers of a field.
    shader.set("varied", !picture.look.true_colours && picture.look.shape != ParticleShape::darts && !picture.field);
    shader.set("body_radius", picture.snapshot.smallest_radius);
    shader.set("streak_length", picture.look.streak);
  };
  return layer;
}

const RenderTarget& StarRenderer::paint_glow(Size size, const Picture& picture) {
  const std::size_t stride = LightLayer::stride_for(picture, most_glowing(picture.detail.quality));
  const std::size_t samples = picture.snapshot.count / stride + 1;
  // A few times the mean distance between the samples, so that their glows overlap.
  const float width = 4.8F / std::cbrt(static_cast<float>(samples));
  LightLayer layer =
      layer_of(picture, {.stride = stride, .light = glow_light, .glow_width = width, .widths = {3.0F, 24.0F}});
  // Glow would fog a field, as bloom would.
  if (picture.snapshot.count < fewest_glowing || picture.field) layer.snapshot.count = 0;
  const RenderTarget& glow =
      glow_.at(at_most(size, picture.detail.quality == Quality::low ? plain_glow_height : glow_height));
  const GLuint painted = star_painter_.paint(raw_glow_.at(glow.size()), layer);
  lone_glow_dimming_.run(glow, [&](Shader& shader) {
    shader.bind("glow", painted);
    shader.set("strength", picture.look.glow);
    shader.set("lone_level", glow_light * picture.look.exposure / (0.2F * static_cast<float>(samples) * width * width));
  });
  glow_blur_.run(glow, 0.8F);
  return glow;
}

GLuint StarRenderer::paint_dust(Size size, const Picture& picture) {
  LightLayer layer{.snapshot = picture.snapshot,
                   .stride = LightLayer::stride_for(picture, 4 * most_glowing(picture.detail.quality))};
  const auto samples = static_cast<float>(layer.drawn() + 1);
  const bool dusty = picture.snapshot.trait == snapshot::Trait::population && !picture.look.shows_quantity &&
                     !picture.look.true_colours;
  if (!dusty) layer.snapshot.count = 0;
  layer.uniforms = [&](Shader& shader) {
    shader.set(picture.view);
    shader.set("cloud_width", 1.6F / std::cbrt(samples));
    shader.set("cross_section", dust_cross_section / samples);
  };
  return dust_painter_.paint(dust_.at(at_most(size, dust_height)), layer);
}

void StarRenderer::tone_map(const RenderTarget& light, GLuint bloom, float bloom_share,
                            const Destination& destination) {
  tone_map_.finish(destination, tone_mapped_, light.size(), [&](Shader& shader) {
    shader.bind("light", light.texture());
    shader.bind("bloom", bloom);
    shader.set("bloom_share", bloom_share);
  });
}

// Tones are mapped star by star and not pixel by pixel, which saves every pass at full size.
void StarRenderer::draw_plainly(const Destination& destination, const RenderTarget& glow, LightLayer stars) {
  if (!plain_painter_)
    plain_painter_.emplace(gl_, "stars/star.glsl", "stars/plain_stars.vert", "stars/plain_stars.frag");
  tone_map(glow, 0, 0.0F, destination);
  stars.uniforms = [&glow, own = stars.uniforms](Shader& shader) {
    own(shader);
    shader.bind("glow", glow.texture());
  };
  plain_painter_->add(destination.size, stars);
}

}  // namespace substep::render
