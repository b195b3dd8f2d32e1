#include "overlay/metric_history.hpp"

#include <algorithm>
#include <cmath>

namespace substep::app {
namespace {

MetricCurve::Point merged(const MetricCurve::Point& earlier, const MetricCurve::Point& later) {
  return {later.time, later.value, std::min(earlier.least, later.least), std::max(earlier.most, later.most)};
}

}  // namespace

void MetricCurve::add(double time, double value) {
  if (!std::isfinite(value) || (!points_.empty() && time <= points_.back().time)) return;
  const Point sample{time, value, value, value};
  if (room_in_last_point_ > 0) {
    --room_in_last_point_;
    points_.back() = merged(points_.back(), sample);
    return;
  }
  if (points_.size() == most_points) {
    // The first point stays as it is, so that the curve starts where the run did.
    for (std::size_t index = 1; index < most_points / 2; ++index) {
      points_[index] = merged(points_[2 * index - 1], points_[2 * index]);
    }
    points_[most_points / 2] = points_.back();
    points_.resize(most_points / 2 + 1);
    samples_per_point_ *= 2;
  }
  points_.push_back(sample);
  room_in_last_point_ = samples_per_point_ - 1;
}

void MetricHistory::add(double time, const sim::Measurement& measurement) {
  for (const sim::Diagnostic& figure : measurement.diagnostics) diagnostics[figure.key].add(time, figure.value);
  for (const sim::Diagnostic& metric : measurement.metrics) metrics[metric.key].add(time, metric.value);
  latest_metrics = measurement.metrics;
}

}  // namespace substep::app
