#pragma once

#include "common/summary.hpp"
#include "common/table.hpp"
#include "report/frame_sums.hpp"
#include "report/report_verdict.hpp"
#include "report/time_spent.hpp"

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
  FrameSums sums;  ///< Of the judged frames.
  ReportVerdict verdict;
  TimeSpent time_spent;
  std::vector<Row> stretches;  ///< Empty unless something was changed during the capture.

  [[nodiscard]] FrameRange judged_frames() const;
  /// The first few hundred.
  [[nodiscard]] std::vector<Remark> listed_marks() const;
  /// The longest frames that stand out: late, or over twice the median.
  [[nodiscard]] std::vector<Remark> hitches() const;
  /// Labels and values, for people.
  [[nodiscard]] Properties lines() const;
  [[nodiscard]] Json json() const;
};

/// The second of two captures against the first.
struct Comparison {
  Comparison(const Figures& first, const Figures& second);

  struct Measure {
    std::string key;
    double first = 0.0;
    double second = 0.0;
    double change = 0.0;     ///< In percent of the first...
    bool in_points = false;  ///< ...or for a share of frames, in percentage points.
    bool judged = false;     ///< By --fail-above. For all such measures, higher is worse.
  };
  /// A property that differs. It is empty for a capture that lacks it.
  struct Setting {
    std::string key;
    std::optional<std::string> first;
    std::optional<std::string> second;
  };
  std::vector<Measure> measures;
  std::vector<Setting> settings;
  std::vector<std::string> warnings;
  /// The start of each warning that repeats one of `settings`.
  static constexpr std::string_view settings_differ = "the settings differ";

  // These two are for people.
  [[nodiscard]] std::vector<Row> rows() const;
  [[nodiscard]] std::vector<Row> setting_rows() const;
  /// The keys that it adds to the first capture's.
  [[nodiscard]] Json json() const;
  /// Says which judged measures are worse by more than `percent`. Empty if none is.
  [[nodiscard]] std::string failures(double percent) const;
};

void print_report(const std::vector<Figures>& captures, const std::optional<Comparison>& comparison,
                  std::FILE* out = stdout);
/// One page, with nothing to fetch.
[[nodiscard]] std::string html_report(const std::vector<Figures>& captures,
                                      const std::optional<Comparison>& comparison);

}  // namespace substep::app
