#pragma once

// Finds the most particles with which a scene holds its speed, in a few trials. It touches no device and no clock.

#include <substep/device.hpp>
#include <substep/sim/solver.hpp>
#include <substep/units.hpp>

#include <functional>

namespace substep::sim {

/// The first steps of a scene, timed flat out.
struct CountTrial {
  std::size_t count = 0;
  Seconds step{};          ///< What one costs when nothing else wants the device.
  double time_step = 0.0;  ///< In simulated time.
  bool disturbed = false;  ///< Most steps took much longer than that, so the device had other work.
};

using RunTrial = std::function<CountTrial(std::size_t count)>;

/// The largest of 1, 2, 3, 4, 6, 8, 12, 16... that is at most `count`, and never less than 1.
[[nodiscard]] std::size_t round_count(double count);

class CountSearch {
 public:
  /// `speed` is in simulated time a second, and empty for a scene that states none. At most `limit` fit in memory.
  CountSearch(const CountRule& rule, DeviceKind device, std::optional<double> speed, std::size_t limit);

  /// Returns the trial of the count to use. `similar` is the result for the same scene with other settings. Its count
  /// is kept if it costs about the same now, so that noise does not change the count in a sweep over a parameter.
  [[nodiscard]] CountTrial find(const RunTrial& run, const std::optional<CountTrial>& similar = std::nullopt) const;
  /// The speed to expect in a window, if it is less than the stated one.
  [[nodiscard]] std::optional<double> short_speed(const CountTrial& trial) const;
  [[nodiscard]] bool allows(double count) const;
  /// Every number that the search goes by, as text.
  [[nodiscard]] std::string terms() const;

 private:
  /// The developed scene's steps a second, in a window.
  [[nodiscard]] double step_rate(const CountTrial& trial) const;
  /// The share of the steps' time that the speed needs, with the margin. A count holds the speed up to 1.
  [[nodiscard]] double load(const CountTrial& trial) const;
  [[nodiscard]] std::optional<std::size_t> next_count(const std::vector<CountTrial>& by_count) const;
  [[nodiscard]] CountTrial best_of(const std::vector<CountTrial>& by_count) const;

  CountRule rule_;  ///< With the bounds for this device.
  std::optional<double> speed_;
  double share_;
  std::size_t first_count_;
};

}  // namespace substep::sim
