#include "solvers/custom/user_builds.hpp"

#include "base/text.hpp"
#include "compute/program.hpp"
#include "core/program_state.hpp"
#include "core/source_lines.hpp"
#include "core/spelling.hpp"
#include "sim_files.hpp"
#include "solvers/custom/field_source.hpp"
#include "solvers/custom/kernel_source.hpp"
#include "solvers/custom/user_grid.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace substep::sim {
namespace {

std::string file_of(const Scene& scene) {
  return scene.kernel->file.empty() ? scene.name : scene.kernel->file.string();
}

}  // namespace

UserBuilds::UserBuilds(const SimulationCore& core, const Scene& scene) : core_(core), scene_(scene) {
  const FieldSize first = scene.fields().empty() ? FieldSize{} : scene.fields().front().size;
  programs_.emplace_back(first, build(first));
}

Program UserBuilds::build(const FieldSize& range) const {
  std::string source;
  if (!scene_.fields().empty()) {
    const Box box = solver_box(scene_.parameters).value().checked();
    const glm::dvec3 origin = core_.placement().origin;
    source = field_source(scene_.fields(), {box.low - origin, box.high - origin}, range, core_.device);
  }
  source += line_directive(1, "custom/prelude.cl").append(sim_files::read("kernels/custom/prelude.cl"));
  try {
    return core_.device.build({"common/random.cl", "grid/layout.cl", "grid/cells.cl", "custom/neighbours.cl"},
                              fmt::format("-DSUBSTEP_ITEMS={}u {}", core_.store.padded_count(),
                                          scene_.parameters.as<UserGridSettings>().options()),
                              source + scene_.kernel->source);
  } catch (const BuildError& error) {
    throw InputError(tidy_build_log(error.log()));
  }
}

const Signature& UserBuilds::signature(const std::string& kernel) const {
  const std::map<std::string, Signature>& signatures = programs_.front().second.state().signatures;
  if (signatures.contains(kernel)) return signatures.at(kernel);
  std::vector<std::string> known;
  known.reserve(signatures.size());
  for (const auto& [name, signature] : signatures) known.push_back(name);
  throw InputError(fmt::format("{} has no kernel named '{}'{}", file_of(scene_), excerpt(kernel),
                               known.empty() ? "" : suggestion(kernel, known)));
}

Kernel UserBuilds::kernel(const std::string& name, const FieldSpec* field) {
  if (field == nullptr) return programs_.front().second.kernel(name);
  const auto built = std::ranges::find(programs_, field->size, &std::pair<FieldSize, Program>::first);
  return (built != programs_.end() ? *built : programs_.emplace_back(field->size, build(field->size)))
      .second.kernel(name);
}

// The compiler does not say where a kernel is. This finds "void NAME(", unless a macro wrote it.
std::string UserBuilds::place_of(const std::string& kernel) const {
  const std::string_view source = scene_.kernel->source;
  for (std::size_t at = source.find(kernel); at != std::string_view::npos; at = source.find(kernel, at + 1)) {
    const std::string_view before = source.substr(0, at);
    if (!trim(before).ends_with("void") || !trim(source.substr(at + kernel.size())).starts_with('(')) continue;
    const auto line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
    return fmt::format("{}: kernel {}: ", presumed_place(scene_.kernel->source, line), kernel);
  }
  return fmt::format("{}: kernel {}: ", file_of(scene_), kernel);
}

}  // namespace substep::sim
