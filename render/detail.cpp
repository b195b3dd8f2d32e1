#include "detail.hpp"

#include <algorithm>

namespace substep::render {
namespace {

// Shares of the period. Twice the particles cost at most twice as much, so the two cannot chase each other.
constexpr double too_slow = 0.8;
constexpr double room_to_spare = 0.35;

constexpr std::size_t fewest_drawn = 4096;
constexpr std::size_t longest_stride = 256;
constexpr Milliseconds persistence{400.0};

}  // namespace

void DetailGovernor::observe(Milliseconds draw, Milliseconds period, std::size_t particles) {
  const Milliseconds frame = std::min(std::max(draw, period), persistence / 3);  // No lone hitch decides anything.
  slow_for_ = draw > too_slow * period ? slow_for_ + frame : Milliseconds{};
  fast_for_ = draw < room_to_spare * period ? fast_for_ + frame : Milliseconds{};

  const auto allowed = [&](std::size_t stride) {
    return stride <= longest_stride && particles / stride >= fewest_drawn;
  };
  if (slow_for_ >= persistence && allowed(2 * detail_.stride)) {
    detail_.stride *= 2;
  } else if (detail_.stride > 1 && (fast_for_ >= persistence || !allowed(detail_.stride))) {
    detail_.stride /= 2;
  } else {
    return;
  }
  slow_for_ = fast_for_ = {};
}

}  // namespace substep::render
