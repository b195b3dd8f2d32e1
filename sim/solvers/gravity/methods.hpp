#pragma once

// The ways to take a step of gravity. gravity.cpp chooses one by the scene and the device.

#include "core/simulation_core.hpp"
#include "scene/newton_settings.hpp"

namespace substep::sim {

enum class GravityMethod { direct, tree };

struct GravitySettings : Settings {
  NewtonSettings newton = group<NewtonSettings>();
  GravityMethod method = choice<GravityMethod>({.key = "gravity.method",
                                                .help = "Every pair, or a Barnes-Hut tree",
                                                .effect = Effect::rebuild,
                                                .words = {"direct", "tree"}});
  double theta = number({.key = "gravity.theta",
                         .help = "The tree's opening angle. Smaller is slower and more exact",
                         .effect = Effect::live,
                         .value = 0.6,
                         .min = 0.01,
                         .max = 1.0,
                         .slider_min = 0.2,
                         .slider_max = 1.0,
                         .only_with = {"gravity.method", "tree"}});
};

[[nodiscard]] std::string likely_gravity_fault(const Parameters& parameters);

/// Many launches a step, in tiles that fill any device and can be spread over frames.
[[nodiscard]] std::unique_ptr<Solver> make_tiled_gravity(SimulationCore& core);
/// Barnes and Hut's method. It needs at least 8 bodies.
[[nodiscard]] std::unique_ptr<Solver> make_tree_gravity(SimulationCore& core);
[[nodiscard]] std::size_t tree_bytes_per_body(Precision precision);
/// One launch a step. For small systems on a GPU, whose step costs about as much as a launch.
[[nodiscard]] std::unique_ptr<Solver> make_one_launch_gravity(SimulationCore& core);
[[nodiscard]] bool fits_one_launch(const SimulationCore& core);
/// Many steps a launch, in one work-group. For tiny systems, whose step costs less than a launch.
[[nodiscard]] std::unique_ptr<Solver> make_fused_gravity(SimulationCore& core);

}  // namespace substep::sim
