#pragma once

#include "layer/inside/tracker.hpp"

namespace substep::layer {

inline thread_local int swap_depth = 0;  // One library's swap may call another's.

/// Reports the swap that is made while it lives.
class SwapTimer {
 public:
  SwapTimer() { ++swap_depth; }
  SwapTimer(const SwapTimer&) = delete;
  SwapTimer& operator=(const SwapTimer&) = delete;
  ~SwapTimer() {
    Tracker* tracker = Tracker::existing();
    if (--swap_depth > 0 || tracker == nullptr) return;
    tracker->add_call({.kind = HostCall::Kind::swap, .function = "swap", .could_end = FrameEnd::swap, .begun = begun_});
  }

 private:
  Instant begun_ = host_now();
};

}  // namespace substep::layer
