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

StarRenderer::StarRenderer(const Gl& gl)
    : gl_(gl),
      sprites_(gl, "stars.vert", "stars.frag"),
      tone_map_(gl, "screen.vert", "tone_map.frag"),
      particles_(gl),
      no_vertices_(gl) {
  tone_map_.use();
  gl.Uniform1i(tone_map_.uniform("stars"), 0);
  gl.Uniform1i(tone_map_.uniform("glow"), 1);
}

void StarRenderer::draw(const Surface& surface, const OrbitCamera& camera, const Frame& frame) {
  const Size size = surface.size();
  if (!stars_ || stars_->size() != size) {
    stars_.emplace(gl_, size, GL_RGBA16F, GL_NEAREST);
    glow_.emplace(gl_, with_height(size, std::min(size.height, glow_height)), GL_RGBA16F, GL_LINEAR);
  }

  gl_.Enable(GL_PROGRAM_POINT_SIZE);
  gl_.Enable(GL_BLEND);
  gl_.BlendFunc(GL_ONE, GL_ONE);
  gl_.BindVertexArray(particles_.name());
  gl_.BindBuffer(GL_ARRAY_BUFFER, frame.snapshot);
  sprites_.use();
  const glm::mat4 transform = camera.view_projection(static_cast<float>(size.width) / static_cast<float>(size.height));
  gl_.UniformMatrix4fv(sprites_.uniform("view_projection"), 1, GL_FALSE, &transform[0][0]);
  gl_.Uniform1f(sprites_.uniform("width_scale"), frame.look.size);

  const std::size_t count = frame.snapshot_bytes / snapshot::bytes_per_particle;
  const float pixel = std::max(static_cast<float>(size.height) / 1080.0F, 0.67F) * frame.look.size;
  draw_layer(*stars_, count,
             {.stride = frame.detail.stride,
              .light = star_light * frame.look.exposure,
              .narrowest = std::max((count > 300'000 ? 2.0F : 3.0F) * pixel, 2.0F),
              .widest = std::max(18.0F * pixel, 2.0F)});

  const std::size_t glow_stride = std::max(frame.detail.stride, divide_up(count, most_glowing));
  const std::size_t glowing = count >= fewest_glowing ? count : 0;
  draw_layer(*glow_, glowing,
             {.stride = glow_stride,
              .light = glow_light * frame.look.exposure,
              .glow_width = 4.4F / std::cbrt(static_cast<float>(divide_up(glowing + 1, glow_stride))),
              .narrowest = 3.0F,
              .widest = 24.0F});

  gl_.Disable(GL_BLEND);
  tone_map(surface.framebuffer(), size);
}

void StarRenderer::draw_layer(const RenderTarget& target, std::size_t count, const Layer& layer) const {
  gl_.BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
  gl_.Viewport(0, 0, target.size().width, target.size().height);
  gl_.ClearColor(0.0F, 0.0F, 0.0F, 0.0F);
  gl_.Clear(GL_COLOR_BUFFER_BIT);
  if (count == 0) return;

  constexpr std::size_t longest_stride = 2048 / snapshot::bytes_per_particle;  // What every driver accepts.
  const std::size_t stride = std::min(layer.stride, longest_stride);
  const std::size_t drawn = divide_up(count, stride);
  gl_.EnableVertexAttribArray(0);
  gl_.VertexAttribIPointer(0, 2, GL_UNSIGNED_INT, static_cast<GLsizei>(stride * snapshot::bytes_per_particle), nullptr);
  gl_.Uniform1i(sprites_.uniform("stride"), static_cast<GLint>(stride));
  gl_.Uniform1f(sprites_.uniform("focal_length"), OrbitCamera::focal_length(target.size().height));
  gl_.Uniform1f(sprites_.uniform("light"), layer.light / static_cast<float>(drawn));
  gl_.Uniform1f(sprites_.uniform("glow_width"), layer.glow_width);
  gl_.Uniform2f(sprites_.uniform("width_range"), layer.narrowest, layer.widest);
  gl_.DrawArrays(GL_POINTS, 0, static_cast<GLsizei>(drawn));
}

void StarRenderer::tone_map(GLuint framebuffer, Size size) const {
  gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl_.Viewport(0, 0, size.width, size.height);
  tone_map_.use();
  gl_.ActiveTexture(GL_TEXTURE1);
  gl_.BindTexture(GL_TEXTURE_2D, glow_->texture());
  gl_.ActiveTexture(GL_TEXTURE0);
  gl_.BindTexture(GL_TEXTURE_2D, stars_->texture());
  gl_.BindVertexArray(no_vertices_.name());
  gl_.DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace substep::render
