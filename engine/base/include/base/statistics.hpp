#pragma once

#include <substep/telemetry.hpp>

#include <cstddef>
#include <vector>

namespace substep {

/// The percentile at `fraction` (0 to 1), interpolated between ranks as R's type 7 and PresentMon do. 0 if empty.
[[nodiscard]] double percentile(std::vector<double> values, double fraction);

/// Of times in milliseconds. Empty if there are none.
[[nodiscard]] std::optional<Percentiles> percentiles_of(const std::vector<double>& times);

/// The last few of a series of times.
class RecentTimes {
 public:
  explicit RecentTimes(std::size_t capacity) : capacity_(capacity) {}

  void add(Milliseconds time);
  void clear();
  [[nodiscard]] bool full() const { return sorted_.size() == capacity_; }
  /// The nearest rank at or below `fraction`, so that a high percentile passes over a lone outlier. 0 if empty.
  [[nodiscard]] Milliseconds percentile(double fraction) const;

 private:
  std::size_t capacity_;
  std::vector<Milliseconds> arrivals_;
  std::vector<Milliseconds> sorted_;
};

}  // namespace substep
