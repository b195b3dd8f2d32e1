#include "light/splat_painter.hpp"

#include <algorithm>

namespace substep::render {
namespace {

// A few wide sprites would leave most of a large GPU idle, so their rows are shared out until there are about this many
// work-groups. Each makes the sprites again, which limits how far that pays.
constexpr std::size_t wanted_splat_groups = 2048;
constexpr std::size_t most_row_shares = 8;

}  // namespace

SplatPainter::SplatPainter(const Gl& gl, std::string_view body)
    : gl_(gl),
      splat_(gl, {"light/splat.comp"}, body),
      resolve_(gl, {.compute = true}, "light/splat_resolve.glsl"),
      sums_(gl),
      largest_buffer_(largest_storage_buffer(gl)) {}

bool SplatPainter::can_paint(Size size, const LightLayer& layer) const {
  return std::max(bytes_of_sums(size), layer.snapshot.count * snapshot::bytes_per_particle) <= largest_buffer_;
}

void SplatPainter::paint(const RenderTarget& target, const LightLayer& layer) {
  sums_.bind(1, bytes_of_sums(target.size()));
  Shader& shader = layer.use(splat_, target.size());  // Even with no particles, so that it is built before they come.
  if (layer.snapshot.count > 0) {
    shader.set("count", static_cast<int>(layer.drawn()));
    gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, layer.snapshot.buffer);
    const GLuint groups = groups_for(layer.drawn(), 128);
    const auto row_shares = std::clamp<std::size_t>(wanted_splat_groups / groups, 1, most_row_shares);
    dispatch(gl_, groups, static_cast<GLuint>(layer.copies), static_cast<GLuint>(row_shares));
  }
  resolve_.run(target, [](Shader& /*shader*/) {});
}

}  // namespace substep::render
