#include "solver/registry.hpp"

#include "custom/custom.hpp"
#include "gravity/gravity.hpp"
#include "text/text.hpp"

#include <substep/error.hpp>

namespace substep::sim {
namespace {

template <typename Kind>
Kind find(std::initializer_list<Kind> kinds, const std::string& what, const std::string& name) {
  std::vector<std::string> names;
  for (const Kind& kind : kinds) {
    if (kind.name == name) return kind;
    names.push_back(kind.name);
  }
  throw InputError("unknown " + what + " '" + excerpt(name) + "'" + suggestion(name, names));
}

}  // namespace

SolverKind find_solver(const std::string& name) {
  return find({gravity_solver(), custom_solver()}, "solver", name);
}

SourceKind find_source(const std::string& name) {
  return find({ball_source(), cube_source(), galaxy_source(), plummer_source()}, "particle source", name);
}

}  // namespace substep::sim
