#include "splat_painter.hpp"

#include "snapshot/layout.hpp"

#include <algorithm>

namespace substep::render {
namespace {

constexpr std::size_t most_groups = 65'535;  // What every driver accepts.

template <typename Count>
GLuint groups_for(Count items, std::size_t group) {
  return static_cast<GLuint>(std::min((static_cast<std::size_t>(items) + group - 1) / group, most_groups));
}

std::size_t bytes_of_sums(Size size) {
  return 3 * sizeof(GLuint) * static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height);
}

}  // namespace

SplatPainter::SplatPainter(const Gl& gl)
    : gl_(gl), splat_(gl, {"splat.comp"}), resolve_(gl, {"splat_resolve.comp"}), sums_(gl) {
  gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest_buffer_);
}

bool SplatPainter::can_paint(Size size, const StarLayer& layer) const {
  return std::cmp_less_equal(std::max(bytes_of_sums(size), layer.particles * snapshot::bytes_per_particle),
                             largest_buffer_);
}

void SplatPainter::paint(const RenderTarget& target, const StarLayer& layer) {
  const Size size = target.size();
  bind_sums(bytes_of_sums(size));
  if (layer.particles > 0) {
    layer.use(gl_, splat_, size);
    gl_.Uniform2i(splat_.uniform("size"), size.width, size.height);
    gl_.Uniform1ui(splat_.uniform("count"), static_cast<GLuint>(layer.drawn()));
    gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, layer.snapshot);
    gl_.DispatchCompute(groups_for(layer.drawn(), 128), 1, 1);
    gl_.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
  }
  resolve_.use();
  gl_.Uniform2i(resolve_.uniform("size"), size.width, size.height);
  gl_.BindImageTexture(0, target.texture(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
  gl_.DispatchCompute(groups_for(size.width, 32), groups_for(size.height, 4), 1);
  gl_.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

void SplatPainter::bind_sums(std::size_t bytes) {
  gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sums_.name());
  if (bytes <= capacity_) return;
  gl_.BufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
  gl_.ClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  check_gl(gl_, "allocating the sums of the stars' light");
  capacity_ = bytes;
}

}  // namespace substep::render
