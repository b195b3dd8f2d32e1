#pragma once

#include "particles/arrays.hpp"
#include "particles/particles.hpp"

#include <cstdint>
#include <map>

namespace substep::sim {

/// Counts steps and time from the start of a simulation, across checkpoints and reloads.
struct StepClock {
  std::uint64_t first_step = 0;  ///< The one that the Pacer counts as its step 0.
  std::uint64_t epoch_step = 0;  ///< Where the time step last changed.
  double epoch_time = 0.0;
  double time_step = 0.0;

  // These two take the Pacer's count.
  [[nodiscard]] double time_at(std::uint64_t step) const {
    const std::uint64_t overall = first_step + step;
    return epoch_time + static_cast<double>(overall - std::min(overall, epoch_step)) * time_step;
  }
  /// The same clock, for a Pacer that starts at `step`.
  [[nodiscard]] StepClock from(std::uint64_t step) const {
    return {first_step + step, epoch_step, epoch_time, time_step};
  }
};

/// What is settled by the initial particles, and never changes after.
struct Placement {
  std::size_t count = 0;
  glm::dvec3
      origin{};  ///< Taken off positions that lie far from zero, to leave a float's digits for their differences.
  Extent extent;
  double smallest_mass = 0.0;
  double largest_mass = 0.0;
  double lowest = 0.0;  ///< In z, as is `highest`. They serve only a fresh start, so checkpoints leave them out.
  double highest = 0.0;
};

/// All that a simulation needs, beside its scene, to go on bit for bit.
struct SavedState {
  std::string device;  ///< Its name and driver.
  Precision precision = Precision::single;
  Placement placement;
  StepClock clock;
  std::map<std::string, std::string> arrays;  ///< The bytes of each, by name.
};

}  // namespace substep::sim
