#include "matter/ball_painter.hpp"

#include "buffer_texture.hpp"

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

// Times a particle's radius. Balls of water overlap, to leave no holes: on a cubic lattice they meet across a face's
// diagonal at 1.41, and at a cell's centre at 1.73. Larger would fatten thin sheets. Spray shrinks to drops.
constexpr float water_swelling = 1.65F;
constexpr float drop_swelling = 0.55F;

// The number of large balls is known only on the GPU, so this many work-groups share them out: enough to fill it.
constexpr GLuint groups_for_large = 4096;

}  // namespace

glm::vec2 ball_radii(const Picture& picture) {
  const Snapshot& snapshot = picture.snapshot;
  glm::vec2 radii(snapshot.smallest_radius, snapshot.largest_radius);
  if (picture.look.style == Style::water) {
    radii *= glm::vec2(water_swelling, snapshot.trait == snapshot::Trait::spray ? drop_swelling : water_swelling);
  }
  return radii * picture.look.size * std::cbrt(static_cast<float>(picture.detail.stride));
}

BallPainter::BallPainter(const Gl& gl, Method method)
    : gl_(gl),
      method_(method),
      quads_(gl, {"matter/ball.vert", "matter/ball.frag"}),
      particles_(gl),
      no_vertices_(gl),
      most_rasterised_(BufferTexture::most_texels(gl)),
      splats_(gl, {"matter/balls.comp"}),
      resolve_(gl, method, "matter/ball_resolve.glsl"),
      keys_(gl),
      large_(gl) {
  if (method.compute) largest_buffer_ = largest_storage_buffer(gl);
}

GLuint BallPainter::paint(RenderTarget& target, const Picture& picture, const View& view, Output output) {
  const bool liquid = picture.look.style == Style::water;
  const auto use = [&](ParticleShader& program) -> Shader& {
    Shader& shader = program.use(target.size(), picture.snapshot, liquid ? ParticleShape::round : picture.look.shape);
    shader.set(view);
    shader.set("radii", ball_radii(picture));
    shader.set("liquid", liquid);
    shader.set("spray_scale", spray_scale(picture));
    shader.set("stride", static_cast<int>(picture.detail.stride));
    shader.set("streak_length", picture.look.streak);
    shader.set("writes_colours", output == Output::colours);
    return shader;
  };
  const std::size_t count = picture.snapshot.count;
  const std::size_t drawn = count / picture.detail.stride;
  const std::size_t bytes = std::max(count * snapshot::bytes_per_particle, target.size().pixels() * sizeof(GLuint));
  if (method_.compute && count == 0) use(splats_);  // So that it is built before the particles come.
  if (drawn > 0 && drawn >= method_.splat_from && bytes <= largest_buffer_) {
    splat(use(splats_), target, picture.snapshot.buffer, drawn, output);
  } else {
    rasterise(use(quads_), target, picture.snapshot.buffer, std::min(count, most_rasterised_) / picture.detail.stride);
  }
  return target.texture();
}

void BallPainter::rasterise(Shader& shader, RenderTarget& target, GLuint snapshot, std::size_t drawn) {
  target.add_depth();
  gl_.BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
  gl_.Viewport(0, 0, target.size().width, target.size().height);
  gl_.ClearColor(1.0F, 1.0F, 1.0F, 1.0F);
  gl_.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  if (drawn == 0) return;
  const BufferTexture particles(gl_, particles_, GL_RG32UI, snapshot);
  shader.bind("particles", particles.name(), GL_TEXTURE_BUFFER);
  gl_.BindVertexArray(no_vertices_.name());
  gl_.Enable(GL_DEPTH_TEST);
  gl_.DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * drawn));
  gl_.Disable(GL_DEPTH_TEST);
}

void BallPainter::splat(Shader& shader, const RenderTarget& target, GLuint snapshot, std::size_t drawn, Output output) {
  const bool afresh = output == Output::surfaces;  // Colours go by the keys and the list that the surfaces have left.
  const std::size_t key_bytes = target.size().pixels() * sizeof(GLuint);
  gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, snapshot);
  keys_.bind(1, key_bytes);
  large_.bind(2, (drawn + 1) * sizeof(GLuint));

  const auto run = [&](int stage, GLuint groups) {
    shader.use(target.size());
    shader.set("count", static_cast<int>(drawn));
    shader.set("stage", stage);
    bind_for_writing(gl_, target);
    dispatch(gl_, groups);
  };
  const GLuint for_large = std::min(groups_for(drawn, 1), groups_for_large);
  if (afresh) run(-1, groups_for_large);
  run(0, groups_for(drawn, 64));
  run(1, for_large);
  if (!afresh) return;
  resolve_.run(target, [](Shader& /*shader*/) {});
  run(2, for_large);
}

}  // namespace substep::render
