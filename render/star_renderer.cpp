#include "star_renderer.hpp"

#include "snapshot/layout.hpp"

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

constexpr float star_light = 0.16F;
constexpr float glow_light = 0.42F;
constexpr int glow_height = 135;
constexpr std::size_t most_glowing = 16'384;
constexpr std::size_t fewest_glowing = 256;  // Fewer are separate bodies, and not a cloud.

std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

Size with_height(Size size, int height) {
  return {std::max(size.width * height / size.height, 1), height};
}

}  // namespace

StarRenderer::StarRenderer(const Gl& gl, StarMethod method)
    : gl_(gl),
      method_(method),
      sprites_(gl, "stars.vert", "stars.frag"),
      tone_map_(gl, {"screen.vert", "tone_map.frag"}),
      no_vertices_(gl) {
  tone_map_.use();
  gl.Uniform1i(tone_map_.uniform("stars"), 1);  // The glow is on unit 0, the default, in every shader.
  if (method.plain) {
    plain_sprites_.emplace(gl, "plain_stars.vert", "plain_stars.frag");
  } else if (gl.VERSION_4_3 != 0) {
    splats_.emplace(gl);
  }
}

void StarRenderer::draw(const Surface& surface, const OrbitCamera& camera, const Frame& frame) {
  const Size size = surface.size();
  if (std::exchange(size_, size) != size) {
    glow_.emplace(gl_, with_height(size, std::min(size.height, glow_height)), GL_RGBA16F, GL_LINEAR);
    if (method_.plain) {
      backdrop_.emplace(gl_, glow_->size(), GL_RGBA8, GL_LINEAR);
    } else {
      stars_.emplace(gl_, size, GL_RGBA16F, GL_NEAREST);
    }
  }

  const std::size_t count = frame.snapshot_bytes / snapshot::bytes_per_particle;
  const float pixel = std::max(static_cast<float>(size.height) / 1080.0F, 0.67F) * frame.look.size;
  const StarLayer stars{
      .snapshot = frame.snapshot,
      .particles = count,
      .stride = frame.detail.stride,
      .view_projection = camera.view_projection(static_cast<float>(size.width) / static_cast<float>(size.height)),
      .light = star_light * frame.look.exposure,
      .narrowest = std::max((count > 300'000 ? 2.0F : 3.0F) * pixel, 2.0F),
      .widest = std::max(18.0F * pixel, 2.0F),
      .width_scale = frame.look.size};

  StarLayer glow = stars;
  glow.particles = count >= fewest_glowing ? count : 0;
  glow.stride = std::max(frame.detail.stride, divide_up(count, most_glowing));
  glow.light = glow_light * frame.look.exposure;
  glow.glow_width = 4.4F / std::cbrt(static_cast<float>(glow.drawn() + 1));
  glow.narrowest = 3.0F;
  glow.widest = 24.0F;

  const bool splatting = splats_ && stars.drawn() >= method_.splat_from && splats_->can_paint(size, stars);
  paint(*glow_, glow, splatting);
  if (method_.plain) {
    draw_plain(surface, stars);
  } else {
    paint(*stars_, stars, splatting);
    tone_map(stars_->texture(), surface.framebuffer(), size);
  }
}

void StarRenderer::paint(const RenderTarget& target, const StarLayer& layer, bool splatting) {
  if (splatting) {
    splats_->paint(target, layer);
  } else {
    sprites_.paint(target, layer);
  }
}

void StarRenderer::draw_plain(const Surface& surface, const StarLayer& stars) const {
  const Size small = backdrop_->size();
  tone_map(0, backdrop_->framebuffer(), small);
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, surface.framebuffer());
  gl_.BlitFramebuffer(0, 0, small.width, small.height, 0, 0, size_.width, size_.height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, surface.framebuffer());
  plain_sprites_->add(size_, stars);
}

void StarRenderer::tone_map(GLuint stars, GLuint framebuffer, Size size) const {
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl_.Viewport(0, 0, size.width, size.height);
  tone_map_.use();
  gl_.ActiveTexture(GL_TEXTURE1);
  gl_.BindTexture(GL_TEXTURE_2D, stars);
  gl_.ActiveTexture(GL_TEXTURE0);
  gl_.BindTexture(GL_TEXTURE_2D, glow_->texture());
  gl_.BindVertexArray(no_vertices_.name());
  gl_.DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace substep::render
