#pragma once

// The file of `--log`, as docs/formats.md describes it.

#include "base/growing_file.hpp"

#include <substep/sim/simulation.hpp>

#include <memory>

namespace substep::app {

struct LogRow {
  struct Cell {
    std::string column;
    double value = 0.0;
  };

  std::string scene;
  std::uint64_t step = 0;  ///< From the very start, those before a checkpoint included.
  double time = 0.0;
  std::vector<Cell> cells;
};

[[nodiscard]] LogRow log_row(const sim::Simulation& simulation, const sim::Measurement& measurement);

/// The simulation must be at rest. It is measured only if the figures of its present step have not arrived.
[[nodiscard]] sim::Measurement measurement_at_rest(const sim::Simulation& simulation);

/// Says which steps get a row: the first, and then each multiple of an interval. Steps are the Pacer's.
class LogSchedule {
 public:
  /// With no interval, any step gets a row, and only the first is waited for.
  explicit LogSchedule(std::optional<std::uint64_t> every) : every_(every) {}

  /// The step at which stepping must stop for the next row.
  [[nodiscard]] std::optional<std::uint64_t> next_stop(const sim::Simulation& simulation) const;
  [[nodiscard]] bool has_logged(std::uint64_t overall_step) const { return logged_ && overall_step <= *logged_; }
  void note_row(std::uint64_t overall_step) { logged_ = overall_step; }
  /// For a simulation that has been reset or replaced.
  void restart() { logged_.reset(); }

 private:
  std::optional<std::uint64_t> every_;
  std::optional<std::uint64_t> logged_;  ///< The overall step of the last row.
};

/// Writes the rows. Another scene, or a column that the header lacks, starts a new file, and the one so far is kept
/// under a numbered name.
class MetricLog {
 public:
  explicit MetricLog(std::filesystem::path path) : path_(std::move(path)) {}

  // These return what to tell the user. After a failure they write no more.
  [[nodiscard]] std::vector<std::string> add(LogRow row);
  [[nodiscard]] std::vector<std::string> close();

  [[nodiscard]] bool complete() const { return complete_; }

 private:
  [[nodiscard]] bool fits_header(const LogRow& row) const;
  /// Writes the header and the waiting rows.
  void start_file();
  void append(const std::string& text);
  void fail(const std::string& message);

  std::filesystem::path path_;
  std::unique_ptr<GrowingFile> file_;
  std::string scene_;
  std::vector<std::string> columns_;
  /// A file's first row waits for its second, since gravity has no figures until a step has run.
  std::vector<LogRow> waiting_;
  std::vector<std::string> messages_;
  bool complete_ = true;
};

}  // namespace substep::app
