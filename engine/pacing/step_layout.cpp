#include "pacing/step_layout.hpp"

#include <substep/error.hpp>

#include <algorithm>

namespace substep {

StepLayout::StepLayout(std::vector<Phase> phases) : phases_(std::move(phases)) {
  if (phases_.empty()) throw InputError("a workload needs at least one phase");
  for (const Phase& phase : phases_) {
    if (phase.tiles == 0 || phase.tiles_per_wave == 0) {
      throw InputError("phase '" + phase.name + "' needs at least one tile, and at least one tile per wave");
    }
  }
}

std::uint64_t StepLayout::waves(std::size_t phase) const {
  return (phases_[phase].tiles - 1) / phases_[phase].tiles_per_wave + 1;
}

std::uint64_t StepLayout::waves_in(const Work& work, std::size_t phase) const {
  const auto done_in_step = [&](const Cursor& cursor) -> std::uint64_t {
    if (phase == cursor.phase) return cursor.wave;
    return phase < cursor.phase ? waves(phase) : 0;
  };
  return work.steps() * waves(phase) + done_in_step(work.to) - done_in_step(work.from);
}

Cursor StepLayout::advance(Cursor cursor, std::uint64_t count) const {
  cursor.wave += count;
  if (cursor.wave < waves(cursor.phase)) return cursor;
  if (cursor.phase + 1 < phases_.size()) return {.step = cursor.step, .phase = cursor.phase + 1};
  return {.step = cursor.step + 1};
}

bool StepLayout::state_intact(const Cursor& cursor) const {
  const auto begun = static_cast<std::ptrdiff_t>(cursor.phase + (cursor.wave > 0 ? 1 : 0));
  return std::all_of(phases_.begin(), phases_.begin() + begun, [](const Phase& phase) { return phase.scratch_only; });
}

void StepLayout::enqueue(const Work& work, Workload& workload, cl_command_queue queue, Sampler* sampler) const {
  for (Cursor at = work.from; at != work.to;) {
    if (at.at_boundary() && at.step < work.to.step) {
      workload.enqueue_steps(queue, {.first = at.step, .count = work.to.step - at.step, .sampler = sampler});
      at.step = work.to.step;
      continue;
    }
    const Phase& phase = phases_[at.phase];
    const bool ends_here = at.step == work.to.step && at.phase == work.to.phase;
    const std::uint64_t end_wave = ends_here ? work.to.wave : waves(at.phase);
    const std::uint64_t first = at.wave * phase.tiles_per_wave;
    const std::uint64_t end = std::min(phase.tiles, end_wave * phase.tiles_per_wave);
    workload.enqueue(
        queue, {.step = at.step, .phase = at.phase, .first_tile = first, .tiles = end - first, .sampler = sampler});
    at = advance(at, end_wave - at.wave);
  }
}

}  // namespace substep
