#pragma once

#include <substep/sim/simulation.hpp>

#include <map>

namespace substep::app {

/// A figure over the whole of a run, in a bounded number of points. Each stands for a run of samples and keeps their
/// extremes, so that a spike is never thinned away.
class MetricCurve {
 public:
  struct Point {
    double time = 0.0;   ///< Of its last sample...
    double value = 0.0;  ///< ...and that sample.
    double least = 0.0;
    double most = 0.0;
  };

  static constexpr std::size_t most_points = 256;  ///< About a pixel each.

  /// A sample is dropped unless it is finite, and later than the last.
  void add(double time, double value);
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

 private:
  std::vector<Point> points_;
  std::uint64_t samples_per_point_ = 1;
  std::uint64_t room_in_last_point_ = 0;
};

/// What the overlay shows of the solver's figures and the scene's metrics. Curves are found by their keys.
struct MetricHistory {
  void add(double time, const sim::Measurement& measurement);
  void refresh_readouts() { readouts = latest_metrics; }

  std::map<std::string, MetricCurve> diagnostics;
  std::map<std::string, MetricCurve> metrics;
  std::vector<sim::Diagnostic> latest_metrics;
  std::vector<sim::Diagnostic> readouts;  ///< The metrics as they are printed, which changes less often.
};

}  // namespace substep::app
