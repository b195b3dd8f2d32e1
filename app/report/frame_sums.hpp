#pragma once

#include "report/frame_table.hpp"

namespace substep::app {

/// The mean of those values that are known.
class KnownMean {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    sum_ += value;
    ++count_;
  }
  void add(float value) { add(static_cast<double>(value)); }

  [[nodiscard]] double sum() const { return sum_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// NaN if none was known.
  [[nodiscard]] double value() const { return count_ > 0 ? sum_ / static_cast<double>(count_) : std::nan(""); }

 private:
  double sum_ = 0.0;
  std::uint64_t count_ = 0;
};

/// The frames that were late for one cause.
struct CauseTotal {
  Cause cause = Cause::none;
  std::uint64_t frames = 0;
  Milliseconds lost{};  ///< Beyond their targets.
};

/// Counts and means over some of a capture's frames.
struct FrameSums {
  FrameSums() = default;
  explicit FrameSums(const FrameRange& frames);
  void add(const TableFrame& frame);

  KnownMean frame_ms;
  KnownMean target_ms;
  KnownMean sim_ms;
  KnownMean draw_ms;
  KnownMean steps;  ///< Of the frames whose time is known.
  std::uint64_t late_frames = 0;
  std::uint64_t shared_frames = 0;
  Milliseconds lost{};
  std::vector<CauseTotal> causes;  ///< The one that lost the most time comes first.

  [[nodiscard]] Milliseconds length() const { return Milliseconds{frame_ms.sum()}; }
  /// NaN if steps are not known.
  [[nodiscard]] double steps_per_second() const { return 1000.0 * steps.value() / frame_ms.value(); }
};

/// Device time for one step, from those steps that ended in `frames`.
[[nodiscard]] std::optional<Milliseconds> cost_per_step(const FrameTable& table, const FrameRange& frames);

/// Such as "8.20 ms" or "2.50 s".
[[nodiscard]] std::string describe_duration(Milliseconds time);

}  // namespace substep::app
