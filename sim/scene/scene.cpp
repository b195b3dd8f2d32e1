#include <substep/sim/scene.hpp>

#include "core/saved_state.hpp"
#include "scene/common_settings.hpp"

namespace substep::sim {

Precision Scene::precision() const {
  return parameters.as<RunSettings>().precision;
}

std::span<const FieldSpec> Scene::fields() const {
  return kernel ? std::span(kernel->fields) : std::span<const FieldSpec>();
}

std::string Scene::place_of(const std::string& key) const {
  const auto found = places.find(key);
  return found != places.end() ? found->second + ": " : "";
}

std::optional<std::size_t> Scene::given_count() const {
  if (resumed) return resumed->placement.count;
  if (!has_particles()) return 0;
  return particles ? std::optional(particles->size()) : std::nullopt;
}

}  // namespace substep::sim
