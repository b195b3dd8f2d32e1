#include "simulation/reload.hpp"

#include "core/field_data.hpp"
#include "scene/mesh.hpp"
#include "scene/sources/source.hpp"

#include <substep/sim/scene_file.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

bool same_value(const Scene& one, const Scene& other, const std::string& key) {
  const ParameterSpec* first = one.parameters.find(key);
  const ParameterSpec* second = other.parameters.find(key);
  return first != nullptr && second != nullptr && first->value == second->value;
}

// A field that is new, or gone, leaves the others as they are.
bool same_fields(const Scene& one, const Scene& other) {
  return std::ranges::all_of(one.fields(), [&](const FieldSpec& field) {
    const auto edited = std::ranges::find(other.fields(), field.name, &FieldSpec::name);
    if (edited == other.fields().end()) return true;
    if (edited->size != field.size || edited->type != field.type) return false;
    return field.initial && edited->initial ? field.initial->bytes == edited->initial->bytes
                                            : field.file == edited->file;
  });
}

bool same_start(const Scene& one, const Scene& other) {
  if (one.solver != other.solver || one.listing != other.listing || !same_fields(one, other)) return false;
  const bool listed = !one.listing.empty();
  if (!listed && one.source != other.source) return false;
  if (!listed && one.source == "mesh" &&
      one.meshes.at("mesh").mesh->corners() != other.meshes.at("mesh").mesh->corners()) {
    return false;
  }
  // Listed particles make no use of the source's parameters, the count or the seed.
  const auto unused = [&](const ParameterSpec& spec) {
    const bool of_source = !one.source.empty() &&
                           std::ranges::count(find_source(one.source).parameters, spec.key, &ParameterSpec::key) > 0;
    return listed && (of_source || spec.key.starts_with("particles."));
  };
  return std::all_of(one.parameters.all().begin(), one.parameters.all().end(), [&](const ParameterSpec& spec) {
    return spec.effect != Effect::restart || unused(spec) || same_value(one, other, spec.key);
  });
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
    after.carried = running.carried;
    after.has_masses = running.has_masses;
    after.reading = running.reading;
    after.warnings = running.warnings;
  } else {
    load_listing(after);
  }
  return {std::move(after), keeps_state};
}

}  // namespace substep::sim
