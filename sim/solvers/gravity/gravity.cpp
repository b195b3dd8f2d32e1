#include "solvers/gravity/gravity.hpp"

#include "solvers/gravity/methods.hpp"
#include "solvers/gravity/units.hpp"

namespace substep::sim {
namespace {

// Up to these counts, one work-group takes a step in less time than a launch costs.
constexpr cl_uint most_fused_on_gpu = 256;
constexpr cl_uint most_fused_on_cpu = 32;

bool by_tree(const Scene& scene) {
  return scene.parameters.as<GravitySettings>().method == GravityMethod::tree;
}

// The tree's walk lengthens a little with the count, and by about a seventh as galaxies meet. All pairs cost the same
// in any state.
CountRule gravity_count_rule(const Scene& scene) {
  if (by_tree(scene)) return {.largest = 524'288, .growth = 1.1, .developed_cost = 1.15};
  return {.largest = 1'048'576, .growth = 2.0};
}

// Every method has a real4 each for the midpoints, the forces and the energy's samples. The tree's nodes are its widest
// array: two of 16 reals for each body.
MemoryNeed gravity_memory(const Scene& scene) {
  const std::size_t shared = 12 * bytes_per_real(scene.precision());
  if (by_tree(scene))
    return {.bytes_per_particle = shared + tree_bytes_per_body(scene.precision()), .widest_array = 32};
  return {.bytes_per_particle = shared, .widest_array = 4};
}

std::unique_ptr<Solver> make_gravity(SolverContext& context, const Scene& scene) {
  SimulationCore& core = context.core();
  const bool wide = context.device().kind == DeviceKind::gpu && context.device().max_group_size >= most_fused_on_gpu;
  if (core.count() <= (wide ? most_fused_on_gpu : most_fused_on_cpu)) return make_fused_gravity(core);
  if (by_tree(scene)) return make_tree_gravity(core);
  return fits_one_launch(core) ? make_one_launch_gravity(core) : make_tiled_gravity(core);
}

}  // namespace

std::string likely_gravity_fault(const Parameters& parameters) {
  return parameters.as<NewtonSettings>().softening == 0.0
             ? "most likely two bodies nearly met; set gravity.softening above 0, or lower dt"
             : "most likely dt, gravity.constant or the masses are too large for the scene's units; lower them, or set "
               "precision=double";
}

SolverKind gravity_solver() {
  return {.name = "gravity",
          .parameters = parameters_of<GravitySettings>(),
          .make = make_gravity,
          .memory = gravity_memory,
          .count_rule = gravity_count_rule,
          .doubts = doubts_about_units,
          .force_timing = ForceTiming::around_step};
}

}  // namespace substep::sim
