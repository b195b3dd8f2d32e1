#include "base/statistics.hpp"

#include <algorithm>

namespace substep {

double percentile(std::vector<double> values, double fraction) {
  if (values.empty()) return 0.0;
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::ptrdiff_t>(rank);
  const auto lower = values.begin() + below;
  std::nth_element(values.begin(), lower, values.end());
  if (lower + 1 == values.end()) return *lower;
  return *lower + (rank - static_cast<double>(below)) * (*std::min_element(lower + 1, values.end()) - *lower);
}

std::optional<Percentiles> percentiles_of(const std::vector<double>& times) {
  if (times.empty()) return std::nullopt;
  const auto at = [&](double fraction) { return Milliseconds{percentile(times, fraction)}; };
  return Percentiles{.p50 = at(0.5), .p99 = at(0.99), .max = at(1.0)};
}

void RecentTimes::add(Milliseconds time) {
  if (full()) {
    sorted_.erase(std::lower_bound(sorted_.begin(), sorted_.end(), arrivals_.front()));
    arrivals_.erase(arrivals_.begin());
  }
  arrivals_.push_back(time);
  sorted_.insert(std::upper_bound(sorted_.begin(), sorted_.end(), time), time);
}

void RecentTimes::clear() {
  arrivals_.clear();
  sorted_.clear();
}

Milliseconds RecentTimes::percentile(double fraction) const {
  if (sorted_.empty()) return {};
  return sorted_[static_cast<std::size_t>(fraction * static_cast<double>(sorted_.size() - 1))];
}

}  // namespace substep
