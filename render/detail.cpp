#include "detail.hpp"

#include <algorithm>

namespace substep::render {
namespace {

/// Drawing's shares of the period, below which the detail rises and above which it falls.
struct DrawingBand {
  double room_to_spare;
  double too_slow;
};
// The upper share is over twice the lower. Twice the particles cost at most twice as much, so undoing a thinning cannot
// call for it again. Particles are dropped only when drawing nearly fills the frame, since that changes the picture
// most.
constexpr DrawingBand stride_band{0.35, 0.8};
// Quality gives way sooner, so that steps keep about half of the frame.
constexpr DrawingBand quality_band{0.2, 0.55};

constexpr std::size_t fewest_drawn = 4096;   // Fewer would save little, and lose the shape of the scene.
constexpr std::size_t longest_stride = 256;  // 2,048 bytes: the longest vertex stride that every driver must take.
// How long drawing must be slow or fast before anything changes. Shorter would react to hitches.
constexpr Milliseconds persistence{400.0};
constexpr double longest_rise_delay = 256.0;  // Times that: a higher quality is still tried every 100 s or so.

Quality shifted(Quality quality, int levels) {
  return static_cast<Quality>(static_cast<int>(quality) + levels);
}

}  // namespace

void DetailGovernor::pin(std::optional<Quality> quality) {
  *this = DetailGovernor(first_);
  pinned_ = quality;
  detail_.quality = quality.value_or(first_);
}

void DetailGovernor::observe(Milliseconds draw, Milliseconds period, std::size_t particles) {
  if (pinned_) return;
  const bool lowest = detail_.quality == Quality::low;
  const bool thinned = detail_.stride > 1;
  const Milliseconds frame = std::min(std::max(draw, period), persistence / 3);  // No lone hitch decides anything.
  slow_for_ = draw > (lowest ? stride_band : quality_band).too_slow * period ? slow_for_ + frame : Milliseconds{};
  fast_for_ = draw < (thinned ? stride_band : quality_band).room_to_spare * period ? fast_for_ + frame : Milliseconds{};

  const auto allowed = [&](std::size_t stride) {
    return stride <= longest_stride && particles / stride >= fewest_drawn;
  };
  if (slow_for_ >= persistence && !lowest) {
    detail_.quality = shifted(detail_.quality, -1);
    rise_delay_ = std::min(2.0 * rise_delay_, longest_rise_delay);
  } else if (slow_for_ >= persistence && allowed(2 * detail_.stride)) {
    detail_.stride *= 2;
  } else if (thinned && (fast_for_ >= persistence || !allowed(detail_.stride))) {
    detail_.stride /= 2;
  } else if (fast_for_ >= rise_delay_ * persistence && detail_.quality < Quality::high) {
    detail_.quality = shifted(detail_.quality, 1);
  } else {
    return;
  }
  slow_for_ = fast_for_ = {};
}

}  // namespace substep::render
