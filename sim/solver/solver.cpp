#include "solver/solver.hpp"

namespace substep::sim {

Solver::Solver(ParticleStore& store)
    : Solver(store, store.build({"common/snapshot.cl", "common/faults.cl", "common/watch.cl", "common/hand.cl"})) {}

Solver::Solver(ParticleStore& store, const cl::Program& common)
    : store_(store), packer_(store, common), watchdog_(store, common), hand_(store, common) {}

void Solver::prepare(const Parameters& parameters, std::uint64_t step) {
  const StepClock before = clock();
  if (const double chosen = choose_time_step(parameters); chosen != before.time_step) {
    set_clock({.first_step = before.first_step,
               .epoch_step = before.first_step + step,
               .epoch_time = before.time_at(step),
               .time_step = chosen});
  }
  restyle(parameters);
  on_prepare(parameters, step);
}

void Solver::touch(const Touch& touch, const Parameters& parameters, std::uint64_t step) {
  if (std::exchange(touched_at_, step) == step) return;
  hand_.enqueue(touch, parameters);
  on_prepare(parameters, step);
}

Appearance Solver::appearance(const Parameters& parameters) const {
  return plain_appearance(store_.placement(), parameters);
}

StepClock Solver::clock() const {
  const std::lock_guard lock(clock_mutex_);
  return clock_;
}

void Solver::set_clock(const StepClock& clock) {
  const std::lock_guard lock(clock_mutex_);
  clock_ = clock;
}

std::size_t Solver::snapshot_bytes() const {
  return store_.count() * snapshot::bytes_per_particle;
}

std::vector<Readback*> Solver::observe(cl_command_queue queue) {
  std::vector<Readback*> readbacks{measure(queue), watchdog_.enqueue_look()};
  std::erase(readbacks, nullptr);
  return readbacks;
}

}  // namespace substep::sim
