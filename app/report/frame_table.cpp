#include "report/frame_table.hpp"

#include <algorithm>

namespace substep::app {

void FrameTable::keep_if_long(const TableFrame& frame, std::string_view why) {
  constexpr std::size_t kept = 10;  // A report lists no more, since nobody would read them.
  if (std::isnan(frame.frame_ms) || (longest.size() == kept && frame.frame_ms <= longest.back().frame_ms)) return;
  const auto place =
      std::find_if(longest.begin(), longest.end(), [&](const Remark& r) { return r.frame_ms < frame.frame_ms; });
  longest.insert(place, {frame.time_s, frame.frame_ms, frame.cause, std::string(why)});
  if (longest.size() > kept) longest.pop_back();
}

}  // namespace substep::app
