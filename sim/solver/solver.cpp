#include "solver/solver.hpp"

#include "solver/particle_store.hpp"

namespace substep::sim {

void Solver::prepare(const Parameters& parameters, std::uint64_t step) {
  time_step_ = parameters.number("dt");
  on_prepare(parameters, step);
}

std::size_t Solver::snapshot_bytes() const {
  return store_.count() * snapshot::bytes_per_particle;
}

void Solver::enqueue_snapshot(cl_command_queue queue, cl_mem target) {
  store_.enqueue_snapshot(queue, target);
}

}  // namespace substep::sim
