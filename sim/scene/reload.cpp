#include "scene/reload.hpp"

#include "solver/registry.hpp"

#include <algorithm>

namespace substep::sim {
namespace {

bool same_value(const Scene& one, const Scene& other, const std::string& key) {
  const ParameterSpec* first = one.parameters.find(key);
  const ParameterSpec* second = other.parameters.find(key);
  return first != nullptr && second != nullptr && first->value == second->value;
}

bool same_start(const Scene& one, const Scene& other) {
  if (one.solver != other.solver || one.precision() != other.precision() || one.listing != other.listing) return false;
  if (!one.listing.empty()) return true;
  if (one.source != other.source) return false;
  std::vector<std::string> keys{"particles.count", "particles.seed"};
  for (const ParameterSpec& spec : find_source(one.source).parameters) keys.push_back(spec.key);
  return std::all_of(keys.begin(), keys.end(), [&](const std::string& key) { return same_value(one, other, key); });
}

}  // namespace

Reload apply_edit(const Scene& running, const Scene& before, Scene after) {
  for (const ParameterSpec& spec : running.parameters.all()) {
    if (same_value(before, after, spec.key)) after.parameters.adopt(spec);
  }
  if (after.listing == before.listing && after.source == before.source) after.listing = running.listing;
  if (after.listing != before.listing && after.listing == running.listing) {  // A loaded file keeps its name.
    after.name = running.name;
    after.description = running.description;
  }
  const bool keeps_state = same_start(running, after);
  if (keeps_state) after.resumed = running.resumed;
  if (keeps_state) after.checkpoint = running.checkpoint;
  if (keeps_state) after.auto_count = running.auto_count;
  if (after.listing == running.listing && (running.particles || after.resumed)) {
    after.particles = running.particles;
    after.has_masses = running.has_masses;
  } else {
    after.load_listing();
  }
  return {std::move(after), keeps_state};
}

}  // namespace substep::sim
