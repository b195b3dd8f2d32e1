#include "handoff/slot_handoff.hpp"

namespace substep {

std::optional<SnapshotSink::Slot> SlotHandoff::reserve() {
  const std::lock_guard lock(mutex_);
  for (std::size_t offset = 1; offset <= slot_count; ++offset) {
    const Slot slot = (last_reserved_ + offset) % slot_count;
    if (!std::exchange(in_use_.at(slot), true)) return last_reserved_ = slot;
  }
  return std::nullopt;
}

void SlotHandoff::publish(Slot slot, const SnapshotStamp& stamp) {
  on_written(slot, stamp.bytes);
  const std::lock_guard lock(mutex_);
  if (ready_) in_use_.at(ready_->slot) = false;  // Overtaken before any frame took it.
  ready_ = {.slot = slot, .stamp = stamp};
}

std::optional<Handoff::View> SlotHandoff::acquire() {
  const Instant begun = host_now();
  for (Slot slot = 0; slot < slot_count; ++slot) {
    if (std::optional<GlFence>& fence = retiring_.at(slot); fence && fence->passed()) {
      fence.reset();
      const std::lock_guard lock(mutex_);
      in_use_.at(slot) = false;
    }
  }

  std::optional<Written> fresh;
  {
    const std::lock_guard lock(mutex_);
    fresh = std::exchange(ready_, std::nullopt);
  }
  if (fresh) {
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
