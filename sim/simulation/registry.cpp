#include "core/spelling.hpp"
#include "solvers/custom/custom.hpp"
#include "solvers/granular/granular.hpp"
#include "solvers/gravity/gravity.hpp"
#include "solvers/liquid/liquid.hpp"
#include "solvers/swarm/swarm.hpp"
#include "solvers/water/water.hpp"

#include <substep/error.hpp>
#include <substep/sim/solver.hpp>

#include <algorithm>
#include <deque>
#include <mutex>

namespace substep::sim {
namespace {

struct Registry {
  std::mutex mutex;
  /// A deque, so that the references that find_solver() has returned stay good.
  std::deque<SolverKind> kinds{gravity_solver(), water_solver(), liquid_solver(), granular_solver(),
                               life_solver(),    flock_solver(), custom_solver()};
};

Registry& registry() {
  static Registry only;
  return only;
}

}  // namespace

void register_solver(SolverKind kind) {
  if (!kind.make) throw Error("the solver '" + kind.name + "' needs a function to make it");
  const std::lock_guard lock(registry().mutex);
  std::deque<SolverKind>& kinds = registry().kinds;
  if (std::any_of(kinds.begin(), kinds.end(), [&](const SolverKind& known) { return known.name == kind.name; })) {
    throw Error("there is already a solver named '" + kind.name + "'");
  }
  kinds.push_back(std::move(kind));
}

const SolverKind& find_solver(const std::string& name) {
  const std::lock_guard lock(registry().mutex);
  return find_named(registry().kinds, "solver", name);
}

}  // namespace substep::sim
