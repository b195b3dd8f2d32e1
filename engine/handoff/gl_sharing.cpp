// The path through cl_khr_gl_sharing. A slot is acquired only after its OpenGL fence has passed, and drawn only after
// its release has finished, so neither side ever needs glFinish or clFinish.

#include "compute/cl.hpp"
#include "handoff/paths.hpp"
#include "handoff/slot_handoff.hpp"

namespace substep {
namespace {

class GlSharing final : public SlotHandoff {
 public:
  GlSharing(const Gl& table, const Compute& compute, std::size_t bytes) : SlotHandoff(table, bytes) {
    for (Slot slot = 0; slot < slot_count; ++slot) buffers_.push_back(make_buffer(bytes, GL_DYNAMIC_DRAW));
    gl().Finish();
    for (const GlBuffer& buffer : buffers_) {
      shared_.emplace_back(retained<cl::Context>(compute.context()), CL_MEM_WRITE_ONLY, buffer.name());
    }
  }

  [[nodiscard]] HandoffPath path() const override { return HandoffPath::gl_sharing; }

  [[nodiscard]] cl_mem begin_write(cl_command_queue queue, Slot slot) override {
    check(clEnqueueAcquireGLObjects(queue, 1, &shared_[slot](), 0, nullptr, nullptr), "clEnqueueAcquireGLObjects");
    return shared_[slot]();
  }

  void end_write(cl_command_queue queue, Slot slot, std::size_t /*bytes*/) override {
    check(clEnqueueReleaseGLObjects(queue, 1, &shared_[slot](), 0, nullptr, nullptr), "clEnqueueReleaseGLObjects");
  }

 private:
  [[nodiscard]] GLuint take_over(Slot slot, std::size_t /*bytes*/) override { return buffers_[slot].name(); }

  std::vector<GlBuffer> buffers_;
  std::vector<cl::BufferGL> shared_;  // Released before the buffers under them.
};

}  // namespace

HandoffFactory gl_sharing_factory(const Gl& gl, const Compute& compute) {
  return [&gl, compute](std::size_t bytes) { return std::make_unique<GlSharing>(gl, compute, bytes); };
}

}  // namespace substep
