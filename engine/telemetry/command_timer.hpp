#pragma once

#include "telemetry/clock_alignment.hpp"

#include <optional>

namespace substep {

/// What the host saw of one command.
struct CommandObservation {
  std::optional<Instant> called;  ///< It was enqueued after this...
  Instant added;                  ///< ...and before this.
  Instant seen;                   ///< It had finished by this.
};

/// Puts the commands of one recorded queue on the host's clock, through a ClockAlignment. Pure.
class CommandTimer {
 public:
  /// The four times from `origin`. Empty if they are missing, out of order, or contradict the host.
  [[nodiscard]] std::optional<CommandRecord::Times> resolve(CommandTimes device, const CommandObservation& host,
                                                            Instant origin);
  /// Gives `command` those times. Where there are none, or it has failed, it gets what the host saw.
  void set_times(CommandRecord& command, CommandTimes device, const CommandObservation& host, Instant origin);

 private:
  ClockAlignment alignment_{timestamp_slack};
};

}  // namespace substep
