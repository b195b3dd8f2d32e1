// The path through host memory: a read into a pinned slot, a copy into a staging resource, and Direct3D's copy from
// there. A staging resource stays mapped except while the GPU reads it, so that the host's copy can be made on the
// submit thread, which never touches Direct3D.

#include "base/copy_threads.hpp"
#include "compute/staging_buffer.hpp"
#include "d3d11/paths.hpp"

#include <array>
#include <deque>
#include <utility>

namespace substep::d3d11 {
namespace {

class StagingRing final : public SlotHandoff {
 public:
  StagingRing(Target to, const Compute& compute)
      : SlotHandoff(std::move(to), Use::upload),
        packed_(retained<cl::Context>(compute.context()), CL_MEM_READ_WRITE, target().layout.bytes()),
        copy_threads_(target().layout.bytes()) {
    for (Slot slot = 0; slot < SlotRing::slot_count; ++slot) {
      pinned_.emplace_back(retained<cl::CommandQueue>(compute.queue()), target().layout.bytes());
      map(slot);
    }
  }
  StagingRing(const StagingRing&) = delete;
  StagingRing& operator=(const StagingRing&) = delete;

  ~StagingRing() override {
    for (Slot slot = 0; slot < SlotRing::slot_count; ++slot) unmap(slot);
  }

  [[nodiscard]] HandoffPath path() const override { return HandoffPath::staging_ring; }

  // The queue is in order, so one device buffer serves every slot.
  [[nodiscard]] cl_mem begin_write(cl_command_queue /*queue*/, Slot /*slot*/) override { return packed_(); }

  void end_write(cl_command_queue queue, Slot slot, std::size_t bytes) override {
    static_cast<void>(target().layout.part(bytes));  // Both paths refuse a broken row here.
    check(clEnqueueReadBuffer(queue, packed_(), CL_FALSE, 0, bytes, pinned_[slot].data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
  }

 private:
  // Direct3D may leave a gap after each row.
  void on_written(Slot slot, std::size_t bytes) override {
    const D3D11_MAPPED_SUBRESOURCE& mapped = mapped_.at(slot);
    copy_threads_.copy(mapped.pData, pinned_[slot].data(), bytes,
                       {.bytes = target().layout.row_bytes(), .pitch = mapped.RowPitch});
  }

  void before_copy(Slot slot) override { unmap(slot); }
  void after_copy(Slot slot) override { map(slot); }

  // The GPU has finished with the slot, so this does not wait.
  void map(Slot slot) {
    check_d3d(target().device.context().Map(&resource(slot), 0, D3D11_MAP_WRITE, 0, &mapped_.at(slot)),
              "mapping a staging resource");
  }

  void unmap(Slot slot) {
    if (std::exchange(mapped_[slot].pData, nullptr) != nullptr) target().device.context().Unmap(&resource(slot), 0);
  }

  cl::Buffer packed_;
  CopyThreads copy_threads_;
  std::deque<StagingBuffer> pinned_;
  std::array<D3D11_MAPPED_SUBRESOURCE, SlotRing::slot_count> mapped_{};
};

}  // namespace

std::unique_ptr<Handoff> make_staging_ring(Target target, const Compute& compute) {
  return std::make_unique<StagingRing>(std::move(target), compute);
}

}  // namespace substep::d3d11
