#pragma once

#include "commands.hpp"
#include "common/metric_log.hpp"
#include "overlay/metric_history.hpp"
#include "run/notices.hpp"
#include "run/paced_simulation.hpp"
#include "run/worker.hpp"

namespace substep::app {

/// Takes in the simulation's figures as they reach the host, for the plots and for `--log`. The log is written on
/// another thread.
class Measurements {
 public:
  Measurements(PacedSimulation& simulation, Notices& notices, const SceneOptions& options);

  /// Call it between frames.
  void poll();
  /// The step at which stepping must stop for the log's next row.
  [[nodiscard]] std::optional<std::uint64_t> next_stop() const;
  /// For a simulation that has been reset or replaced.
  void restart();
  /// Takes in the last step, with the Pacer at rest, and waits for the writing to end. Returns whether the log is
  /// whole.
  bool finish();

  [[nodiscard]] const MetricHistory& history() const { return history_; }

 private:
  using Messages = std::vector<std::string>;

  [[nodiscard]] std::optional<sim::Measurement> newest();
  void take(const sim::Measurement& measurement, bool logged);
  void pass_on(const Messages& messages);

  PacedSimulation& simulation_;
  Notices& notices_;
  MetricHistory history_;
  Instant readouts_refreshed_;
  LogSchedule schedule_;
  int frames_at_stop_ = 0;
  std::optional<MetricLog> log_;  ///< Only the writer touches it, until finish().
  std::deque<std::future<Messages>> writes_;
  std::optional<Worker> writer_;
};

}  // namespace substep::app
