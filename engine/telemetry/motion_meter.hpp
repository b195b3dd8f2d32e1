#pragma once

#include <substep/units.hpp>

#include <deque>
#include <optional>

namespace substep {

/// Measures animation error: how far the step in simulated time from one frame to the next is from what the step in
/// screen time calls for, at the speed that play has lately had. Pure.
///
/// The speed is measured from the frames themselves, and not taken from whatever chose them, so that it cannot hide a
/// fault in that choice.
class MotionMeter {
 public:
  /// Takes the next frame. Empty until the speed is known.
  [[nodiscard]] std::optional<Milliseconds> add(Instant on_screen, double shown_time);

 private:
  struct Frame {
    Instant on_screen;
    double shown_time = 0.0;
  };

  std::optional<Frame> last_;
  std::deque<Frame> moves_;  ///< The recent frames that showed another time than the frame before.
};

}  // namespace substep
