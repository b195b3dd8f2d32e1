#include "telemetry/motion_meter.hpp"

#include <utility>

namespace substep {
namespace {

// The speed is a mean over this long and this many moves. The eye takes a slower change for a change of speed, and not
// for judder.
constexpr Seconds speed_window{0.5};
constexpr std::size_t fewest_moves = 4;

}  // namespace

std::optional<Milliseconds> MotionMeter::add(Instant on_screen, double shown_time) {
  const Frame frame{on_screen, shown_time};
  const std::optional<Frame> before = std::exchange(last_, frame);
  if (!before) return std::nullopt;

  std::optional<Milliseconds> error;
  const double moved = shown_time - before->shown_time;
  if (!moves_.empty() && moves_.back().on_screen - moves_.front().on_screen >= speed_window / 2) {
    const double covered = moves_.back().shown_time - moves_.front().shown_time;
    const Milliseconds taken = moves_.back().on_screen - moves_.front().on_screen;
    if (covered != 0.0) error = moved / covered * taken - (on_screen - before->on_screen);
  }
  if (moved != 0.0) moves_.push_back(frame);
  while (moves_.size() > fewest_moves && on_screen - moves_[1].on_screen >= speed_window) moves_.pop_front();
  return error;
}

}  // namespace substep
