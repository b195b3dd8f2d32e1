#pragma once

#include "common/summary.hpp"
#include "common/table.hpp"
#include "report/frame_table.hpp"

namespace substep::app {

/// What a capture's frames come to. Each is empty where the file does not allow it.
struct Figures {
  explicit Figures(FrameTable frames);

  FrameTable table;
  Seconds length{};
  double judged_from_s = 0.0;  ///< Substep's own captures leave out the run's first second, as `run` does.
  PacingSummary pacing;
  std::optional<double> late_percent;
  std::optional<double> steps;
  std::optional<Milliseconds> step_cost;
  std::uint64_t host_timed_frames = 0;
  std::vector<std::pair<Cause, std::uint64_t>> causes;  ///< Of late frames, commonest first.

  /// The longest frames that stand out: late, or over twice the median.
  [[nodiscard]] std::vector<Remark> hitches() const;
  /// Labels and values, for people.
  [[nodiscard]] Properties lines() const;
  [[nodiscard]] std::vector<Row> command_rows() const;
  [[nodiscard]] Json json() const;
};

/// The second of two captures against the first.
struct Comparison {
  Comparison(const Figures& first, const Figures& second);

  struct Measure {
    std::string key;
    double first = 0.0;
    double second = 0.0;
    double change_percent = 0.0;  ///< Higher is worse. For a share of frames, in percentage points.
    bool judged = false;          ///< By --fail-above.
  };
  std::vector<Measure> measures;
  std::vector<std::string> warnings;

  [[nodiscard]] std::vector<Row> rows() const;
  /// Says which judged measures are worse by more than `percent`. Empty if none is.
  [[nodiscard]] std::string failures(double percent) const;
};

void print_report(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison);
/// One page with no script, and nothing to fetch.
[[nodiscard]] std::string html_report(const std::vector<Figures>& captures,
                                      const std::optional<Comparison>& comparison);

}  // namespace substep::app
