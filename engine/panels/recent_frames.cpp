#include "panels/recent_frames.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace substep::panels {

RecentFrames::RecentFrames(const std::deque<FrameRecord>& history) : first_(history.begin()), end_(history.end()) {
  if (history.empty()) return;
  constexpr Seconds tick{0.25};
  const auto first_after = [&](Seconds time) {
    return std::partition_point(history.begin(), history.end(), [&](const FrameRecord& r) { return r.time <= time; });
  };
  const Seconds until = tick * std::floor(history.back().time / tick);
  first_ = first_after(until - 2 * tick);
  if (first_after(until) != first_) end_ = first_after(until);
}

Limit RecentFrames::limit() const {
  std::array<int, static_cast<std::size_t>(Limit::paused) + 1> counts{};
  for (auto record = first_; record != end_; ++record) ++counts.at(static_cast<std::size_t>(record->limit));
  return static_cast<Limit>(std::max_element(counts.begin(), counts.end()) - counts.begin());
}

}  // namespace substep::panels
