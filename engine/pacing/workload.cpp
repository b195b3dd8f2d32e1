#include <substep/workload.hpp>

namespace substep {

void Workload::enqueue_steps(cl_command_queue queue, StepRange steps) {
  const std::vector<Phase> stages = phases();
  for (std::uint64_t step = steps.first; step < steps.first + steps.count; ++step) {
    for (std::size_t phase = 0; phase < stages.size(); ++phase) {
      enqueue(queue, {.step = step,
                      .phase = phase,
                      .first_tile = 0,
                      .tiles = stages[phase].tiles,
                      .sampler = step == steps.first ? steps.sampler : nullptr});
    }
  }
}

}  // namespace substep
