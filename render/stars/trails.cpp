#include "stars/trails.hpp"

#include "light/splat_painter.hpp"

#include <algorithm>
#include <cmath>

namespace substep::render {
namespace {

constexpr double fading = 3.0;  // exp(-3), a twentieth, is left after `look.trails`.
// A trail is a mark on the screen, so it is wrong once the camera moves. Keeping this share of it in each such frame
// clears it in about six.
constexpr float kept_while_turning = 0.6F;

}  // namespace

Trails::Trails(const Gl& gl, Method method)
    : gl_(gl),
      largest_buffer_(method.compute ? largest_storage_buffer(gl) : 0),
      computing_(gl, {"stars/streak.comp"}),
      rasterising_(gl, {"stars/streak.vert", "stars/streak.geom", "stars/streak.frag"}),
      particles_(gl),
      sums_(gl),
      resolve_(gl, method, "light/splat_resolve.glsl"),
      fade_(gl, method, "stars/trails.glsl"),
      streaks_(gl, GL_RGBA16F, GL_NEAREST),
      canvases_{{{gl, GL_RGBA16F}, {gl, GL_RGBA16F}}},
      snapshots_{SnapshotCopy(gl), SnapshotCopy(gl)} {}

std::optional<Move> Trails::move_to(const Picture& picture) const {
  const Snapshot& now = picture.snapshot;
  if (!last_ || !picture.continues || now.count == 0 || snapshots_.at(last_->side).count() != now.count) {
    return std::nullopt;
  }
  return Move{.before = snapshots_.at(last_->moved ? 1 - last_->side : last_->side).buffer(),
              .from = snapshots_.at(last_->side).buffer(),
              .to = now.buffer,
              .time_ratio = last_->moved ? 1.0F : 0.0F};
}

GLuint Trails::add(const RenderTarget& stars, const LightLayer& layer, const Picture& picture) {
  float kept = last_ ? static_cast<float>(std::exp(-fading * picture.played / picture.look.trails)) : 0.0F;
  if (last_ && last_->view != picture.view) kept = std::min(kept, kept_while_turning);
  const std::size_t side = last_ ? 1 - last_->side : 0;
  const GLuint earlier = canvases_.at(1 - side).at(last_ ? last_->size : stars.size()).texture();
  const Uniforms fading_uniforms = [&](Shader& shader) {
    shader.bind("earlier", earlier);
    shader.set("kept", kept);
  };

  // With no move yet, it paints no streak, and so builds its shaders before the clock starts.
  const std::optional<Move> move = move_to(picture);
  const GLuint now = picture.snapshot.buffer;
  const Move painted = move.value_or(Move{now, now, now});
  LightLayer swept = layer;
  swept.uniforms = [&](Shader& shader) {
    layer.uniforms(shader);
    fading_uniforms(shader);
    painted.set_uniforms(shader, picture.scenery);
  };
  const RenderTarget& streaks = streaks_.at(stars.size());
  paint_streaks(streaks, swept, painted);

  // A frame that is drawn again, as for a screenshot, must not make the next move look like a jump.
  const bool still = move && picture.played == Seconds{};
  if (picture.snapshot.count > 0) snapshots_.at(side).assign(now, {.count = picture.snapshot.count});
  last_ = {.side = side, .size = stars.size(), .view = picture.view, .moved = move && !still};
  return fade_.run(canvases_.at(side).at(stars.size()), [&](Shader& shader) {
    shader.bind("stars", stars.texture());
    shader.bind("streaks", streaks.texture());
    fading_uniforms(shader);
  });
}

void Trails::paint_streaks(const RenderTarget& target, const LightLayer& layer, const Move& move) {
  const Size size = target.size();
  if (std::max(bytes_of_sums(size), layer.snapshot.count * snapshot::bytes_per_particle) <= largest_buffer_) {
    Shader& shader = layer.use(computing_, size);
    sums_.bind(1, bytes_of_sums(size));
    if (layer.snapshot.count > 0) {
      shader.set("count", static_cast<int>(layer.drawn()));
      move.bind_storage(gl_);
      dispatch(gl_, groups_for(layer.drawn(), 128));
    }
    resolve_.run(target, [](Shader& /*shader*/) {});
    return;
  }

  layer.use(rasterising_, size);
  gl_.BindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
  gl_.ClearColor(0.0F, 0.0F, 0.0F, 0.0F);
  gl_.Clear(GL_COLOR_BUFFER_BIT);
  if (layer.snapshot.count == 0) return;
  gl_.Viewport(0, 0, size.width, size.height);
  gl_.BindVertexArray(particles_.name());
  move.bind_attributes(gl_, layer.stride);
  gl_.Enable(GL_BLEND);
  gl_.BlendEquation(GL_MAX);
  gl_.DrawArrays(GL_POINTS, 0, static_cast<GLsizei>(layer.drawn()));
  gl_.BlendEquation(GL_FUNC_ADD);
  gl_.Disable(GL_BLEND);
}

}  // namespace substep::render
