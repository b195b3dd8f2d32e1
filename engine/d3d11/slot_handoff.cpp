#include "d3d11/paths.hpp"

namespace substep::d3d11 {

SlotHandoff::SlotHandoff(Target target, Use slots_use) : target_(std::move(target)) {
  for (SlotState& slot : slots_)
    slot = {.resource = target_.device.make(target_.layout, slots_use), .copied = target_.device.make_fence()};
}

void SlotHandoff::publish(Slot slot, const SnapshotStamp& stamp) {
  on_written(slot, stamp.bytes);
  ring_.publish({.slot = slot, .stamp = stamp});
}

std::optional<Handoff::View> SlotHandoff::acquire() {
  const Instant begun = host_now();
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    SlotState& state = slots_.at(slot);
    if (!state.being_copied || !target_.device.has_passed(*state.copied.Get())) continue;
    after_copy(slot);
    state.being_copied = false;
    ring_.free(slot);
  }

  if (const std::optional<SlotRing::Written> fresh = ring_.take()) {
    SlotState& state = slots_.at(fresh->slot);
    const D3D11_BOX part = target_.layout.part(fresh->stamp.bytes);
    before_copy(fresh->slot);
    target_.device.context().CopySubresourceRegion(target_.resource.Get(), 0, 0, 0, 0, state.resource.Get(), 0, &part);
    target_.device.context().End(state.copied.Get());
    state.being_copied = true;
    shown_ = fresh->stamp;
  }
  if (!shown_) return std::nullopt;
  return View{.stamp = *shown_, .upload = host_now() - begun};
}

}  // namespace substep::d3d11
