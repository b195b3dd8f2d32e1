#include "solvers/gravity/leapfrog.hpp"

#include <utility>

namespace substep::sim {
namespace {

// Measuring in one step of 32 costs well under 1%. With more bodies a step is slow, and the figure would lag.
std::uint64_t steps_between_measurements(cl_uint count) {
  return count > 200'000 ? 16 : 32;
}

}  // namespace

Leapfrog::Leapfrog(SimulationCore& core, std::uint32_t padded_count)
    : core_(core),
      padded_count_(padded_count),
      measure_every_(steps_between_measurements(core.count())),
      midpoints_(core.device.allocate_reals(4 * std::size_t{padded_count})),
      conservation_(core),
      program_(core.device.build({"gravity/leapfrog.cl", "gravity/integrate.cl"})),
      find_midpoints_(program_.kernel("find_midpoints", {{"count", core.count()}, {"padded_count", padded_count}})),
      integrate_(program_.kernel("integrate", {{"samples", samples()}, {"lane_length", padded_count}})) {
  for (const Kernel* kernel : {&find_midpoints_, &integrate_}) {
    kernel->set({{"position", core.store.position()}, {"velocity", core.store.velocity()}, {"midpoint", midpoints_}});
  }
}

void Leapfrog::configure(const NewtonSettings& newton, const StepBoundary& at) {
  find_midpoints_.set({{"dt", at.time_step}});
  enqueue_midpoints(at.queue);
  integrate_.set({{"dt", at.time_step}, {"constant_dt", newton.constant * at.time_step}});
  const std::optional<std::uint64_t> kept_phase = conservation_.restart(newton, at);
  has_baseline_ = kept_phase.has_value();
  first_step_ = at.step;
  phase_ = kept_phase.value_or(at.step) % measure_every_;
  has_new_samples_ = false;
}

void Leapfrog::enqueue_midpoints(cl_command_queue queue) const {
  find_midpoints_.launch(queue, core_.device.covering(padded_count_));
}

Pass Leapfrog::integration_pass(cl_mem forces, std::uint32_t lanes) {
  integrate_.set({{"partial", forces}, {"lanes", lanes}, {"measuring", cl_uint{0}}});
  Pass pass = core_.particle_pass("integrate", integrate_, Writes::state);
  pass.phase.tiles_per_wave = pass.phase.tiles_per_wave / 2 / lanes + 1;  // Its cost is in reading the lanes.
  pass.enqueue = [this, tiles = pass.phase.tiles, launch_slice = pass.enqueue](cl_command_queue queue,
                                                                               const Slice& slice) {
    integrate_.set({{"measuring", static_cast<cl_uint>(measuring(slice.step))}});
    launch_slice(queue, slice);
    if (slice.first_tile + slice.tiles == tiles) end_step(queue, slice.step);
  };
  return pass;
}

void Leapfrog::end_step(cl_command_queue queue, std::uint64_t step) {
  if (!measuring(step)) return;
  if (!std::exchange(has_baseline_, true)) conservation_.enqueue_baseline(queue, phase_);
  has_new_samples_ = true;
}

Readback* Leapfrog::enqueue_diagnostics(cl_command_queue queue) {
  if (std::exchange(has_new_samples_, false)) conservation_.enqueue_latest(queue);
  return conservation_.readback();
}

}  // namespace substep::sim
