#include "handoff/slot_handoff.hpp"

namespace substep {

void SlotHandoff::publish(Slot slot, const SnapshotStamp& stamp) {
  on_written(slot, stamp.bytes);
  ring_.publish({.slot = slot, .stamp = stamp});
}

std::optional<Handoff::View> SlotHandoff::acquire() {
  const Instant begun = host_now();
  for (Slot slot = 0; slot < slot_count; ++slot) {
    if (std::optional<GlFence>& fence = retiring_.at(slot); fence && fence->passed()) {
      fence.reset();
      ring_.free(slot);
    }
  }

  if (const std::optional<SlotRing::Written> fresh = ring_.take()) {
    if (drawing_) retiring_.at(drawing_->slot).emplace(gl_);
    drawing_buffer_ = take_over(fresh->slot, fresh->stamp.bytes);
    drawing_ = fresh;
  }
  if (!drawing_) return std::nullopt;
  return View{.buffer = drawing_buffer_, .stamp = drawing_->stamp, .upload = host_now() - begun};
}

GlBuffer SlotHandoff::make_buffer(std::size_t bytes, GLenum usage) const {
  GlBuffer buffer(gl_);
  gl_.BindBuffer(GL_COPY_WRITE_BUFFER, buffer.name());
  gl_.BufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, usage);
  check_gl(gl_, "allocating a snapshot buffer");
  return buffer;
}

}  // namespace substep
