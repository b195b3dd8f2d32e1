#include "light/splat_painter.hpp"

#include <algorithm>

namespace substep::render {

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
    dispatch(gl_, groups_for(layer.drawn(), 128), static_cast<GLuint>(layer.copies));
  }
  resolve_.run(target, [](Shader& /*shader*/) {});
}

}  // namespace substep::render
