#include "gravity/gravity.hpp"

#include "solver/particle_store.hpp"

namespace substep::sim {
namespace {

bool by_tree(const Scene& scene) {
  return scene.parameters.word("gravity.method") == "tree";
}

// The tree's walk lengthens a little with the count, and by about a seventh as galaxies meet. All pairs cost the same
// in any state.
CountRule gravity_count_rule(const Scene& scene) {
  if (by_tree(scene)) return {.largest = 524'288, .growth = 1.1, .developed_cost = 1.15};
  return {.largest = 1'048'576, .growth = 2.0};
}

std::unique_ptr<Solver> make_gravity(ParticleStore& store, const Scene& scene) {
  const bool wide = store.device().kind == DeviceKind::gpu && store.device().max_group_size >= 256;
  if (store.count() <= (wide ? 256U : 32U)) return make_fused_gravity(store);
  if (by_tree(scene)) return make_tree_gravity(store);
  return fits_one_launch(store) ? make_one_launch_gravity(store) : make_tiled_gravity(store);
}

}  // namespace

std::string GravitySolver::likely_cause(Fault::Kind /*kind*/, const Parameters& parameters) const {
  return parameters.number("gravity.softening") == 0.0
             ? "most likely two bodies nearly met; set gravity.softening above 0, or lower dt"
             : "most likely dt, gravity.constant or the masses are too large for the scene's units; lower them, or set "
               "precision=double";
}

SolverKind gravity_solver() {
  return {
      .name = "gravity",
      .parameters = {{.key = "gravity.constant",
                      .help = "Newton's G",
                      .unit = "length^3/(mass time^2)",
                      .value = 1.0,
                      .max = 1e30,
                      .slider_min = 0.1,
                      .slider_max = 4.0},
                     {.key = "gravity.softening",
                      .help = "Distance within which gravity fades",
                      .unit = "length",
                      .value = 0.05,
                      .max = 1e18,
                      .slider_min = 0.0,
                      .slider_max = 0.5},
                     {.key = "gravity.method", .help = "Every pair, or a Barnes-Hut tree", .words = {"direct", "tree"}},
                     {.key = "gravity.theta",
                      .help = "The tree's opening angle. Smaller is slower and more exact",
                      .value = 0.6,
                      .min = 0.01,
                      .max = 1.0,
                      .slider_min = 0.2,
                      .slider_max = 1.0,
                      .only_with = {"gravity.method", "tree"}}},
      .bytes_per_particle =
          [](const Scene& scene, const RealType& real) {
            return 12 * real.bytes() + (by_tree(scene) ? tree_bytes_per_body(real) : 0);
          },
      .count_rule = gravity_count_rule,
      .make = make_gravity,
      .widest_array = [](const Scene& scene) -> std::size_t { return by_tree(scene) ? 32 : 4; }};
}

}  // namespace substep::sim
