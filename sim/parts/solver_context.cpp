#include <substep/sim/solver.hpp>

#include "core/simulation_core.hpp"
#include "scene/common_settings.hpp"

namespace substep::sim {

const DeviceInfo& SolverContext::device() const {
  return core_->device.info();
}

cl_uint SolverContext::count() const {
  return core_->count();
}

cl_mem SolverContext::position() const {
  return core_->store.position();
}

cl_mem SolverContext::velocity() const {
  return core_->store.velocity();
}

Vector3 SolverContext::origin() const {
  return from_glm(core_->placement().origin);
}

double SolverContext::time_at(std::uint64_t step) const {
  return core_->clock().time_at(step);
}

cl_mem SolverContext::add_array(const ArraySpec& spec) {
  return core_->store.add(spec);
}

cl_mem SolverContext::add_scratch(ValueType type) {
  return core_->device.allocate_bytes(core_->store.padded_count() * type.bytes(core_->device.precision()));
}

Program SolverContext::build(std::string_view source, const std::string& options) const {
  return core_->device.build({}, options, "#line 1 \"source\"\n" + std::string(source));
}

Pass SolverContext::particle_pass(const std::string& name, const Kernel& kernel, Writes writes, Effort effort) const {
  // Another's kernel may count on the size of its work-groups.
  return core_->particle_pass(name, kernel, writes, effort, core_->device.covering(1).size);
}

double Solver::time_step(const Parameters& parameters) const {
  return parameters.as<RunSettings>().dt;
}

std::string Solver::likely_cause(FaultKind /*kind*/, const Parameters& /*parameters*/) const {
  return "most likely the kernel divides by zero or takes the root of a negative number, or dt is too large for it";
}

}  // namespace substep::sim
