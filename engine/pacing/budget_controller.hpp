#pragma once

#include "base/statistics.hpp"
#include "pacing/grant.hpp"
#include "telemetry/spans.hpp"

#include <span>

namespace substep {

/// Grants device time. Pure: it reads spans, and knows no clock.
///
/// A grant opens when a frame's drawing has finished and ends where the next one's begins, so the automatic budget is
/// the period less drawing, hand-off and a headroom. The headroom is a high percentile of how far batches have lately
/// run past their deadline. It does not feed back on itself, so it needs no dead band and cannot wind up.
class BudgetController {
 public:
  struct Situation {
    std::uint64_t frame = 0;
    Instant now;
    Instant due;  ///< Of that frame.
    Milliseconds period{};
    Milliseconds snapshot_cost{};
  };

  [[nodiscard]] Grant grant(const PacingSettings& settings, const Situation& situation);
  void learn(const FrameSpan& frame, std::span<const BatchSpan> batches);
  /// Forgets the time of the last grant, which `realtime` pacing measures from.
  void rest() { last_grant_.reset(); }

  [[nodiscard]] Milliseconds headroom(Milliseconds period) const;

 private:
  // In frames. The further out the percentile that is read, the longer the window that it needs.
  RecentTimes overruns_{64};
  RecentTimes snapshot_delays_{128};
  RecentTimes preparations_{32};
  std::optional<Instant> last_grant_;
};

}  // namespace substep
