#pragma once

#include "telemetry/verdict.hpp"

#include <substep/units.hpp>

#include <cstddef>
#include <map>
#include <string_view>
#include <utility>

namespace substep {

/// How a batch or a command lost time. A delay is lone if comparable work next to it did not share it.
enum class Delay { blocked_call, late_start, lone_late_start, slow_run, lone_slow_run, slow_snapshot };

/// Whether comparable work that lost `neighbour` shares a delay of `own`. Both are in any one unit.
[[nodiscard]] bool shares_delay(double own, double neighbour);

/// Sums the time that one frame's OpenCL work lost, and names the cause. The Pacer and the Recorder both use it, so the
/// same fault gets the same cause from either. Pure.
class DelayLedger {
 public:
  /// What a Pacer's batches go by, in place of a command's name.
  static constexpr std::string_view batches{};

  /// Notes a batch or a command that usually takes `usual`. `name` must outlive the ledger.
  void add_work(std::string_view name, Milliseconds usual);
  void add_delay(std::string_view name, Delay delay, Milliseconds time);

  /// The costliest of the delays, each summed over the work of one name.
  [[nodiscard]] Verdict largest_delay() const;
  /// What all of the work usually takes.
  [[nodiscard]] Milliseconds usual_total() const;

 private:
  std::map<std::string_view, Milliseconds> usual_;
  std::map<std::pair<Delay, std::string_view>, Milliseconds> delays_;
};

}  // namespace substep
