#pragma once

#include "simulation/count_search.hpp"

#include <substep/sim/scene.hpp>

namespace substep::sim {

/// What a count of `auto` comes to.
struct DefaultCount {
  std::size_t count = 0;
  std::optional<std::string> shortfall;  ///< Says that even this count cannot hold the scene's speed.
  std::optional<std::string> caveat;     ///< Says that the measurement just made was disturbed, or could not be kept.
};

/// The most particles with which `scene` holds its speed on `device`, up to `limit`. It calls `run` only if the user's
/// cache has no result for the scene's settings, and keeps the result there.
[[nodiscard]] DefaultCount find_default_count(const Scene& scene, const DeviceInfo& device, std::size_t limit,
                                              const RunTrial& run);

}  // namespace substep::sim
