#include "handoff/slot_ring.hpp"

#include "compute/cl.hpp"

#include <utility>

namespace substep {

std::optional<SlotRing::Slot> SlotRing::reserve() {
  const std::lock_guard lock(mutex_);
  for (std::size_t offset = 1; offset <= slot_count; ++offset) {
    const Slot slot = (last_reserved_ + offset) % slot_count;
    if (!std::exchange(in_use_.at(slot), true)) return last_reserved_ = slot;
  }
  return std::nullopt;
}

void SlotRing::publish(const Written& written) {
  const std::lock_guard lock(mutex_);
  if (ready_) in_use_.at(ready_->slot) = false;
  ready_ = written;
}

std::optional<SlotRing::Written> SlotRing::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(ready_, std::nullopt);
}

void SlotRing::free(Slot slot) {
  const std::lock_guard lock(mutex_);
  in_use_.at(slot) = false;
}

bool carries_patterns(SnapshotSink& sink, cl_command_queue queue, std::size_t bytes,
                      const std::function<std::vector<std::uint8_t>()>& receive) {
  const auto wrapped = retained<cl::CommandQueue>(queue);
  std::vector<std::uint8_t> sent(bytes);
  for (std::size_t round = 0; round <= SlotRing::slot_count; ++round) {
    for (std::size_t at = 0; at < bytes; ++at) sent[at] = static_cast<std::uint8_t>((at + round) * 2654435761U >> 11U);
    const SnapshotSink::Slot slot = sink.reserve().value();
    wrapped.enqueueWriteBuffer(retained<cl::Buffer>(sink.begin_write(queue, slot)), CL_TRUE, 0, bytes, sent.data());
    sink.end_write(queue, slot, bytes);
    wrapped.finish();
    sink.publish(slot, {.bytes = bytes});
    if (receive() != sent) return false;
  }
  return true;
}

}  // namespace substep
