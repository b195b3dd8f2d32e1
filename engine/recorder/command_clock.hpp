#pragma once

#include "telemetry/spans.hpp"

namespace substep {

/// What the host saw of one command.
struct CommandSighting {
  std::optional<Instant> called;  ///< It was enqueued after this...
  Instant added;                  ///< ...and before this.
  Instant seen;                   ///< It had finished by this.
};

/// Puts one queue's timestamps on the host's clock, and checks them against it. Pure.
///
/// Each command bounds the moment that it was queued. Honest clocks leave some offset that satisfies all recent bounds.
class CommandClock {
 public:
  /// The four times from `origin`. Empty if they are missing, out of order, or contradict the host.
  [[nodiscard]] std::optional<CommandRecord::Times> resolve(CommandTimes device, const CommandSighting& host,
                                                            Instant origin);

 private:
  /// When, on the host, the device's clock read `device`.
  struct Anchor {
    std::uint64_t device = 0;
    Instant earliest;
    Instant latest;
  };
  std::optional<Anchor> anchor_;
};

}  // namespace substep
