#pragma once

#include "compute/command_times.hpp"

#include <substep/telemetry.hpp>
#include <substep/units.hpp>

#include <cstdint>
#include <optional>

namespace substep {

/// How far a timestamp may be from where the host saw it, and still be believed. It is well above the noise of a
/// driver that stamps a command a little outside its enqueue, and well below what a wrong unit does to a frame.
inline constexpr Milliseconds timestamp_slack{0.5};

/// Says that the device's clock read `device` at some moment from `earliest` to `latest` on the host's clock.
struct ClockBracket {
  std::uint64_t device = 0;
  Instant earliest;
  Instant latest;

  [[nodiscard]] Instant middle() const { return earliest + (latest - earliest) / 2; }
  /// What this implies for another reading, if the clocks' rates differ by at most the share `drift`.
  [[nodiscard]] ClockBracket carried_to(std::uint64_t reading, double drift) const;
  /// What this and `other`, of the same reading, both allow. Empty if they are more than `tolerance` apart.
  [[nodiscard]] std::optional<ClockBracket> overlap(const ClockBracket& other, Milliseconds tolerance) const;
};

/// Aligns one queue's device clock with the host's, for the Pacer and the Recorder alike. Pure.
///
/// A command's QUEUED timestamp is taken during its enqueue, so the host's times around that call bracket it. The
/// alignment is what all brackets so far allow, each widened with age by the drift of two sound clocks.
class ClockAlignment {
 public:
  /// A bracket contradicts the alignment if it is further than `tolerance` from it.
  explicit ClockAlignment(Milliseconds tolerance) : tolerance_(tolerance) {}

  /// `bracket`, narrowed by the alignment. Empty if it contradicts that.
  [[nodiscard]] std::optional<ClockBracket> narrow(const ClockBracket& bracket) const;
  /// The same, and keeps the result. After a contradiction, the alignment starts again from `bracket`.
  std::optional<ClockBracket> add(const ClockBracket& bracket);

 private:
  Milliseconds tolerance_;
  std::optional<ClockBracket> known_;
};

/// A command's four times, from the moment at which the device's clock read `origin`. Some drivers stamp QUEUED or
/// SUBMIT a little out of order, so those two are moved to where they can be.
[[nodiscard]] CommandRecord::Times times_from(std::uint64_t origin, const CommandTimes& device);

/// The same times, `shift` later.
[[nodiscard]] CommandRecord::Times shifted(const CommandRecord::Times& times, Seconds shift);

}  // namespace substep
