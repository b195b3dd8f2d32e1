#include "simulation/stepper.hpp"

#include <substep/error.hpp>

namespace substep::sim {

void Stepper::start_from(const StepClock& clock) {
  core_.set_clock(clock);
  first_step_ = clock.first_step;
  steps_ = 0;
  observers_.forget();
}

bool Stepper::warm_up(cl_command_queue queue) const {
  if (passes_.empty()) throw Error("the solver's step has no passes");
  for (const Pass& pass : passes_) {
    if (pass.warm_up) pass.warm_up(queue);
  }
  observers_.warm_up(queue);
  return solver_.warm_up(queue);
}

std::vector<Phase> Stepper::phases() const {
  std::vector<Phase> phases;
  phases.reserve(passes_.size());
  for (const Pass& pass : passes_) phases.push_back(pass.phase);
  return phases;
}

void Stepper::enqueue(cl_command_queue queue, const Slice& slice) {
  const Pass& pass = passes_.at(slice.phase);
  Slice overall = slice;
  overall.step += first_step_;
  pass.enqueue(queue, overall);
  if (&pass == &passes_.back() && slice.first_tile + slice.tiles == pass.phase.tiles) steps_ = slice.step + 1;
}

void Stepper::enqueue_steps(cl_command_queue queue, StepRange steps) {
  if (passes_.size() > 1 || !passes_.front().enqueue_steps) return Workload::enqueue_steps(queue, steps);
  passes_.front().enqueue_steps(queue, {first_step_ + steps.first, steps.count, steps.sampler});
  steps_ = steps.first + steps.count;
}

std::vector<Readback*> Stepper::observe(cl_command_queue queue) {
  std::vector<Readback*> readbacks = observers_.observe(queue, false);
  if (Readback* faults = core_.watchdog.enqueue_look()) readbacks.push_back(faults);
  return readbacks;
}

}  // namespace substep::sim
