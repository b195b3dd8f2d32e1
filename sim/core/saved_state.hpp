#pragma once

#include "core/particles.hpp"

#include <substep/sim/values.hpp>

#include <algorithm>
#include <cstdint>
#include <map>

namespace substep::sim {

/// Counts steps and time from the start of a simulation, across checkpoints and reloads.
struct StepClock {
  std::uint64_t first_step = 0;  ///< The one that the Pacer counts as its step 0.
  std::uint64_t epoch_step = 0;  ///< Where the time step last changed.
  double epoch_time = 0.0;
  double time_step = 0.0;

  /// The simulated time after so many steps from the very start.
  [[nodiscard]] double time_at(std::uint64_t overall_step) const {
    return epoch_time + static_cast<double>(overall_step - std::min(overall_step, epoch_step)) * time_step;
  }
  /// The same clock, for a Pacer whose step 0 is this one's `step`.
  [[nodiscard]] StepClock from(std::uint64_t step) const {
    return {first_step + step, epoch_step, epoch_time, time_step};
  }
};

/// What is settled by the initial particles, and never changes after.
struct Placement {
  std::size_t count = 0;
  /// Taken off positions that lie far from zero, to leave a float's digits for their differences.
  glm::dvec3 origin{};
  Extent extent;
  double smallest_mass = 0.0;
  double largest_mass = 0.0;
  double lowest = 0.0;  ///< In z, as is `highest`. They serve only a fresh start, so checkpoints leave them out.
  double highest = 0.0;
};

/// All that a simulation needs, beside its scene, to go on bit for bit.
struct SavedState {
  /// The name under which `arrays` holds how far obstacles have been dragged.
  static constexpr const char* drags_name = "host state";
  /// Only the names of the arrays that have a value for each particle are without a space.
  [[nodiscard]] static bool is_per_particle(std::string_view name) { return name.find(' ') == std::string_view::npos; }

  std::string device;  ///< Its name and driver.
  Precision precision = Precision::float32;
  Placement placement;
  StepClock clock;
  std::map<std::string, std::string> arrays;  ///< The bytes of each, by name.
};

}  // namespace substep::sim
