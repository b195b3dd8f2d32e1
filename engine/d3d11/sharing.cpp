// The path through shared resources. A slot is acquired only after Direct3D's query has passed, and copied only after
// its release has finished, so neither side ever waits for the other.

#include "d3d11/paths.hpp"

namespace substep::d3d11 {
namespace {

class Sharing final : public SlotHandoff {
 public:
  Sharing(Target to, const Compute& compute, const SharingFunctions& functions)
      : SlotHandoff(std::move(to), Use::shared), functions_(functions) {
    const Layout& layout = target().layout;
    target().device.finish();
    for (Slot slot = 0; slot < SlotRing::slot_count; ++slot)
      shared_.push_back(functions_.share(compute.context(), resource(slot), layout));
    if (layout.is_texture())
      rows_ = cl::Buffer(retained<cl::Context>(compute.context()), CL_MEM_READ_WRITE, layout.bytes());
  }

  [[nodiscard]] HandoffPath path() const override { return HandoffPath::sharing; }

  [[nodiscard]] cl_mem begin_write(cl_command_queue queue, Slot slot) override {
    if (target().layout.is_texture()) return rows_();
    functions_.acquire(queue, shared_[slot]());
    return shared_[slot]();
  }

  void end_write(cl_command_queue queue, Slot slot, std::size_t bytes) override {
    if (target().layout.is_texture()) {
      const D3D11_BOX part = target().layout.part(bytes);
      const std::array<std::size_t, 3> origin{};
      const std::array<std::size_t, 3> region{part.right, part.bottom, 1};
      if (bytes == 0) return;
      functions_.acquire(queue, shared_[slot]());
      check(clEnqueueCopyBufferToImage(queue, rows_(), shared_[slot](), 0, origin.data(), region.data(), 0, nullptr,
                                       nullptr),
            "clEnqueueCopyBufferToImage");
    }
    functions_.release(queue, shared_[slot]());
  }

 private:
  SharingFunctions functions_;
  std::vector<cl::Memory> shared_;  // Released before the resources under them.
  cl::Buffer rows_;                 ///< For a texture. The queue is in order, so one serves every slot.
};

}  // namespace

std::unique_ptr<Handoff> make_sharing(Target target, const Compute& compute, const SharingFunctions& functions) {
  return std::make_unique<Sharing>(std::move(target), compute, functions);
}

}  // namespace substep::d3d11
