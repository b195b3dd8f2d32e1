#include "solver/registry.hpp"

#include "base/text.hpp"
#include "custom/custom.hpp"
#include "granular/granular.hpp"
#include "gravity/gravity.hpp"
#include "swarm/swarm.hpp"
#include "water/water.hpp"

#include <substep/error.hpp>

namespace substep::sim {
namespace {

template <typename Kind>
const Kind& find(const std::vector<Kind>& kinds, const std::string& what, const std::string& name) {
  std::vector<std::string> names;
  for (const Kind& kind : kinds) {
    if (kind.name == name) return kind;
    names.push_back(kind.name);
  }
  throw InputError("unknown " + what + " '" + excerpt(name) + "'" + suggestion(name, names));
}

}  // namespace

const SolverKind& find_solver(const std::string& name) {
  static const std::vector kinds{gravity_solver(), water_solver(), granular_solver(),
                                 life_solver(),    flock_solver(), custom_solver()};
  return find(kinds, "solver", name);
}

const SourceKind& find_source(const std::string& name) {
  static const std::vector kinds{ball_source(), block_source(),  box_source(),    collision_source(),
                                 cube_source(), galaxy_source(), plummer_source()};
  return find(kinds, "particle source", name);
}

}  // namespace substep::sim
