#include <substep/sim/scene.hpp>

#include "core/saved_state.hpp"
#include "scene/common_settings.hpp"

namespace substep::sim {

Precision Scene::precision() const {
  return parameters.as<RunSettings>().precision;
}

std::optional<std::size_t> Scene::given_count() const {
  if (resumed) return resumed->placement.count;
  return particles ? std::optional(particles->size()) : std::nullopt;
}

}  // namespace substep::sim
