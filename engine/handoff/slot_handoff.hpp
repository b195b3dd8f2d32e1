#pragma once

#include "gl/gl.hpp"
#include "handoff/slot_ring.hpp"

#include <substep/handoff.hpp>

#include <array>

namespace substep {

/// What all paths share: slots that go free, writing, ready, drawing, retiring and free again.
/// An OpenCL event guards the way into ready, and an OpenGL fence the way back to free.
class SlotHandoff : public Handoff {
 public:
  static constexpr std::size_t slot_count = SlotRing::slot_count;

  SlotHandoff(const Gl& gl, std::size_t slot_bytes) : gl_(gl), slot_bytes_(slot_bytes) {}

  [[nodiscard]] std::optional<std::size_t> max_snapshot_bytes() const final { return slot_bytes_; }
  [[nodiscard]] std::optional<Slot> reserve() final { return ring_.reserve(); }
  void publish(Slot slot, const SnapshotStamp& stamp) final;
  [[nodiscard]] std::optional<View> acquire() final;

 protected:
  /// Runs on the submit thread, once OpenCL has finished with the slot.
  virtual void on_written(Slot /*slot*/, std::size_t /*bytes*/) {}
  /// Runs on the OpenGL thread. Returns the buffer to draw from.
  [[nodiscard]] virtual GLuint take_over(Slot slot, std::size_t bytes) = 0;

  [[nodiscard]] const Gl& gl() const { return gl_; }
  /// A buffer with mutable storage for `bytes`, left bound to GL_COPY_WRITE_BUFFER.
  [[nodiscard]] GlBuffer make_buffer(std::size_t bytes, GLenum usage) const;

 private:
  const Gl& gl_;
  std::size_t slot_bytes_;
  SlotRing ring_;

  // The OpenGL thread's own.
  std::array<std::optional<GlFence>, slot_count> retiring_;
  std::optional<SlotRing::Written> drawing_;
  GLuint drawing_buffer_ = 0;
};

}  // namespace substep
