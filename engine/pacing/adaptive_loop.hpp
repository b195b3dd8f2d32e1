#pragma once

#include "pacing/dispatcher.hpp"
#include "pacing/grant.hpp"

namespace substep {

/// Substep's own loop. It fills a grant with short batches, each planned from the timings of those before it, so that
/// an error in the estimate costs a part of a frame and the device is free again when drawing begins.
class AdaptiveLoop {
 public:
  explicit AdaptiveLoop(Grant grant) : grant_(std::move(grant)) {}

  [[nodiscard]] const Grant& grant() const { return grant_; }
  /// Enqueues one batch, if the grant and the queue have room for it. Returns whether it did.
  bool advance(Dispatcher& dispatcher, std::uint64_t last_step);

 private:
  struct Boundary {
    std::uint64_t step = 0;
    Instant at;
    Milliseconds budget_left{};
    bool stopped = false;  ///< No step will follow it in this grant.
  };

  [[nodiscard]] bool queue_full(const Dispatcher& dispatcher) const;
  [[nodiscard]] Instant deadline(const Dispatcher& dispatcher) const;
  [[nodiscard]] bool snapshot_due(const Dispatcher& dispatcher, const Boundary& boundary) const;
  [[nodiscard]] Work plan(const Dispatcher& dispatcher, Instant start, Milliseconds budget_left,
                          std::uint64_t last_step) const;

  Grant grant_;
  bool stepped_ = false;
  bool snapshot_taken_ = false;  ///< A snapshot of one of this grant's steps has been taken.
};

}  // namespace substep
