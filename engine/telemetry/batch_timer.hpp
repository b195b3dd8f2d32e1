#pragma once

#include "telemetry/spans.hpp"

namespace substep {

/// What the host saw of a batch.
struct HostBracket {
  Instant before;   ///< Its first command was enqueued between this...
  Instant after;    ///< ...and this.
  Instant pending;  ///< It finished between this...
  Instant seen;     ///< ...and this.
};

/// Puts batches on the host's clock, in order. Pure.
///
/// Device timestamps are aligned by the tightest recent bracket around an enqueue, and checked against what the host
/// saw. A batch that fails the check is timed by the host alone, and after several failures all are, until the driver
/// has been right for a long run.
class BatchTimer {
 public:
  [[nodiscard]] BatchTimes resolve(const DeviceTimes& device, const HostBracket& host);
  [[nodiscard]] bool host_timed() const { return distrusted_; }

 private:
  /// One moment on both clocks.
  struct Anchor {
    std::uint64_t device = 0;
    Instant host;
    Milliseconds error{};
  };

  void align(const Anchor& fresh);
  [[nodiscard]] Instant on_host(std::uint64_t timestamp) const;
  [[nodiscard]] bool keeps_pace(const Anchor& fresh);
  void judge(bool plausible);

  std::optional<Anchor> anchor_;
  std::optional<Anchor> last_enqueue_;
  Instant last_end_;
  int doubt_ = 0;
  bool distrusted_ = false;
};

}  // namespace substep
