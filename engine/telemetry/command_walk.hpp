#pragma once

#include "base/statistics.hpp"
#include "telemetry/delay_ledger.hpp"
#include "telemetry/size_class.hpp"

#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace substep {

/// The calls in which a recorded frame's host waited or flushed, in order. A Recorder is told of none, so its longest
/// call stands in.
[[nodiscard]] std::vector<HostCall> waits_and_flushes(const FrameRecord& record);

/// Follows a recorded program's commands through a series of frames, and compares each with the earlier ones of its
/// name and size. The frames must outlive it. Pure.
class CommandWalk {
 public:
  void pass_over(const FrameRecord& frame);
  /// Enters the frame's work and delays. Returns how long commands lay unflushed while the device was idle.
  Milliseconds enter(const FrameRecord& frame, DelayLedger& ledger);

 private:
  // Enough runs for a median that a few outliers do not move, and few enough to follow a change within a few frames.
  static constexpr std::size_t usual_run_samples = 9;

  struct History {
    RecentTimes runs{usual_run_samples};
    std::optional<Milliseconds> last_run;
  };
  /// The time that a frame's commands spent in the queue of an idle device.
  struct IdleWaits {
    std::map<std::string_view, Milliseconds> lags;  ///< After a flush, for each name.
    Milliseconds unflushed{};
  };

  [[nodiscard]] History& history_of(const CommandRecord& command) {
    return histories_[{command.name, size_class_of(command.items, command.bytes)}];
  }
  [[nodiscard]] IdleWaits idle_waits(const FrameRecord& frame);

  std::map<std::pair<std::string_view, SizeClass>, History> histories_;
  std::map<std::string_view, Milliseconds> last_lags_;  ///< Summed over the last frame that had such a command.
  Seconds busy_until_{};
};

}  // namespace substep
