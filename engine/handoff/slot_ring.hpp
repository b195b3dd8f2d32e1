#pragma once

#include <substep/workload.hpp>

#include <array>
#include <mutex>

namespace substep {

/// Which of a hand-off's slots are free, and which holds the newest snapshot. The submit thread reserves and publishes,
/// and the thread that draws takes and frees.
class SlotRing {
 public:
  using Slot = SnapshotSink::Slot;
  // One being written, one ready, one being drawn, and one that the GPU may still be reading.
  static constexpr std::size_t slot_count = 4;

  struct Written {
    Slot slot = 0;
    SnapshotStamp stamp;
  };

  [[nodiscard]] std::optional<Slot> reserve();
  /// Frees the snapshot before it, if no frame has taken that.
  void publish(const Written& written);
  /// The newest snapshot, once. Its slot stays in use until it is freed.
  [[nodiscard]] std::optional<Written> take();
  void free(Slot slot);

 private:
  std::mutex mutex_;
  std::array<bool, slot_count> in_use_{};
  Slot last_reserved_ = 0;
  std::optional<Written> ready_;
};

/// Sends other bytes through `sink` in each of more rounds than there are slots, so that a copy which is made only once
/// is caught too. `receive` takes the newest snapshot over and reads it back. Returns whether all came out right.
[[nodiscard]] bool carries_patterns(SnapshotSink& sink, cl_command_queue queue, std::size_t bytes,
                                    const std::function<std::vector<std::uint8_t>()>& receive);

}  // namespace substep
