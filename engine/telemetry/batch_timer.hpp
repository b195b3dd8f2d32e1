#pragma once

#include "telemetry/clock_alignment.hpp"
#include "telemetry/spans.hpp"

#include <optional>

namespace substep {

/// What the host saw of a batch.
struct BatchObservation {
  Instant before;   ///< Its first command was enqueued between this...
  Instant after;    ///< ...and this.
  Instant pending;  ///< It finished between this...
  Instant seen;     ///< ...and this.
};

/// Puts a Pacer's batches on the host's clock, in order, through a ClockAlignment. Pure.
///
/// The controller needs a time for every batch, so one whose timestamps contradict the host is timed by the host's
/// polls alone. After several such, all are, until the driver has been right for a long run.
class BatchTimer {
 public:
  [[nodiscard]] BatchTimes resolve(const DeviceTimes& device, const BatchObservation& host);
  [[nodiscard]] bool host_timed() const { return distrusted_; }

 private:
  [[nodiscard]] bool rate_is_plausible(const ClockBracket& enqueue);
  void update_trust(bool plausible);

  /// No tolerance: a contradiction only restarts the alignment, and the checks that refuse a batch are this class's.
  ClockAlignment alignment_{Milliseconds{}};
  std::optional<ClockBracket> last_enqueue_;
  Instant last_end_;
  int doubt_ = 0;
  bool distrusted_ = false;
};

}  // namespace substep
