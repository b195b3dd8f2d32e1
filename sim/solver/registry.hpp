#pragma once

#include "solver/solver.hpp"
#include "sources/source.hpp"

namespace substep::sim {

// Both throw InputError for an unknown name.
[[nodiscard]] const SolverKind& find_solver(const std::string& name);
[[nodiscard]] const SourceKind& find_source(const std::string& name);

}  // namespace substep::sim
