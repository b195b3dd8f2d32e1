#pragma once

#include "solver/solver.hpp"

namespace substep::sim {

class GravitySolver : public Solver {
 public:
  using Solver::Solver;
  [[nodiscard]] std::string likely_cause(Fault::Kind kind, const Parameters& parameters) const final;
};

/// Newtonian gravity with Plummer softening, integrated by leapfrog.
[[nodiscard]] SolverKind gravity_solver();

/// The baseline for benchmarks. The count of particles must be a multiple of 256.
[[nodiscard]] SolverKind textbook_gravity_solver();

/// Many launches a step, in tiles that fill any device and can be spread over frames.
[[nodiscard]] std::unique_ptr<Solver> make_tiled_gravity(ParticleStore& store);
/// Barnes and Hut's method. It needs at least 8 bodies.
[[nodiscard]] std::unique_ptr<Solver> make_tree_gravity(ParticleStore& store);
[[nodiscard]] std::size_t tree_bytes_per_body(const RealType& real);
/// One launch a step. For small systems on a GPU, whose step costs about as much as a launch.
[[nodiscard]] std::unique_ptr<Solver> make_one_launch_gravity(ParticleStore& store);
[[nodiscard]] bool fits_one_launch(const ParticleStore& store);
/// Many steps a launch, in one work-group. For tiny systems, whose step costs less than a launch.
[[nodiscard]] std::unique_ptr<Solver> make_fused_gravity(ParticleStore& store);

}  // namespace substep::sim
