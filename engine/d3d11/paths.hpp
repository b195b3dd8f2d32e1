#pragma once

#include "d3d11/device.hpp"
#include "d3d11/sharing_functions.hpp"
#include "handoff/slot_ring.hpp"

#include <substep/d3d11.hpp>

namespace substep::d3d11 {

/// Where a hand-off's snapshots go.
struct Target {
  Device device;
  ComPtr<ID3D11Resource> resource;
  Layout layout;
};

/// What both paths share. A slot goes free, writing, ready, being copied to the target, and free again. An OpenCL event
/// guards the way into ready, and a Direct3D query the way back to free.
class SlotHandoff : public Handoff {
 public:
  SlotHandoff(Target target, Use slots_use);

  [[nodiscard]] std::optional<std::size_t> max_snapshot_bytes() const final { return target_.layout.bytes(); }
  [[nodiscard]] std::optional<Slot> reserve() final { return ring_.reserve(); }
  void publish(Slot slot, const SnapshotStamp& stamp) final;
  [[nodiscard]] std::optional<View> acquire() final;

 protected:
  /// Runs on the submit thread, once OpenCL has finished with the slot.
  virtual void on_written(Slot /*slot*/, std::size_t /*bytes*/) {}
  // These two run on the thread that draws: before the GPU is told to copy the slot, and once it has.
  virtual void before_copy(Slot /*slot*/) {}
  virtual void after_copy(Slot /*slot*/) {}

  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] ID3D11Resource& resource(Slot slot) const { return *slots_.at(slot).resource.Get(); }

 private:
  struct SlotState {
    ComPtr<ID3D11Resource> resource;
    ComPtr<ID3D11Query> copied;
    bool being_copied = false;
  };

  Target target_;
  SlotRing ring_;
  std::array<SlotState, SlotRing::slot_count> slots_;
  std::optional<SnapshotStamp> shown_;
};

/// `compute` must have been made with the functions' context_properties.
[[nodiscard]] std::unique_ptr<Handoff> make_sharing(Target target, const Compute& compute,
                                                    const SharingFunctions& functions);
[[nodiscard]] std::unique_ptr<Handoff> make_staging_ring(Target target, const Compute& compute);

}  // namespace substep::d3d11
