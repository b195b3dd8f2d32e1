#pragma once

#include "pacing/refresh_grid.hpp"

#include <optional>
#include <vector>

namespace substep {

/// One frame's way to the display.
struct Swap {
  Instant begun;     ///< The frame began.
  Instant called;    ///< Its swap was called.
  Instant ready;     ///< Both that and the drawing on the device were done, so the display could have it.
  Instant returned;  ///< The swap had returned, and the window had an image free for the next frame.
  int interval = 1;  ///< The refreshes that the frame before must have had.

  [[nodiscard]] Milliseconds blocked() const { return returned - called; }
};

/// A swap that blocks for less has not been seen to wait: calls vary this much by themselves.
inline constexpr Milliseconds shortest_display_wait{0.15};

/// Finds a display's refreshes from the waits alone. Pure.
///
/// Frames are sent faster than the display can show them, until its queue is full and each of them waits. A wait for
/// the display ends at a refresh, whenever it began. A swap that is merely slow ends later if it began later, so
/// every other frame is held back a little to tell the two apart.
class RefreshSearch {
 public:
  /// The display's queue must be empty by `start`.
  explicit RefreshSearch(Instant start) : start_(start) {}

  void add(const Swap& swap) { swaps_.push_back(swap); }
  [[nodiscard]] std::vector<Swap>& swaps() { return swaps_; }

  /// When the next frame should begin, where frames are meant to be `period` apart.
  [[nodiscard]] Instant due(Milliseconds period) const;
  /// Empty until the last few swaps have all waited for a display. `stated` is its rate by the window system.
  [[nodiscard]] std::optional<RefreshGrid> find(Hertz stated) const;
  /// Whether enough frames have gone by to fill any queue.
  [[nodiscard]] bool exhausted() const;

 private:
  Instant start_;
  std::vector<Swap> swaps_;
};

}  // namespace substep
