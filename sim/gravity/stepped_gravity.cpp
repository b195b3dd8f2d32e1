#include "gravity/stepped_gravity.hpp"

namespace substep::sim {

SteppedGravity::SteppedGravity(ParticleStore& store, std::uint32_t padded_count, std::uint32_t lanes)
    : GravitySolver(store),
      midpoint(store.allocate(4 * std::size_t{padded_count})),
      sums(store.allocate(4 * std::size_t{padded_count} * lanes)),
      padded_count_(padded_count),
      measure_every_(store.count() > 200'000 ? 16 : 32),
      conservation_(store) {
  const cl::Program program = store.build({"gravity/leapfrog.cl", "gravity/integrate.cl"});
  find_midpoints_ = cl::Kernel(program, "find_midpoints");
  integrate_ = cl::Kernel(program, "integrate");
  set_arguments(find_midpoints_, store.position(), store.velocity(), midpoint, store.count(), padded_count);
  set_arguments_from(integrate_, 1, store.position(), store.velocity(), midpoint, sums, conservation_.samples(),
                     cl_uint2{{padded_count, lanes}}, cl_uint{0});

  Pass& pass = passes.emplace_back(item_pass("integrate", {store, integrate_, store.count(), Effort::light}, false));
  pass.phase.tiles_per_wave = pass.phase.tiles_per_wave / 2 / lanes + 1;
  pass.enqueue = [this, tiles = pass.phase.tiles, launch_slice = pass.enqueue](cl_command_queue queue,
                                                                               const Slice& slice) {
    integrate_.setArg(7, static_cast<cl_uint>(measuring(slice.step)));
    launch_slice(queue, slice);
    if (!measuring(slice.step) || slice.first_tile + slice.tiles < tiles) return;
    if (slice.step == baseline_step_) conservation_.enqueue_baseline();
    unsummed_ = true;
  };
}

void SteppedGravity::on_prepare(const Parameters& parameters, std::uint64_t step) {
  const RealType& real = store().real();
  const double constant = parameters.number("gravity.constant");
  real.set_argument(integrate_, 8, {time_step()});
  real.set_argument(integrate_, 9, {constant * time_step()});
  real.set_argument(find_midpoints_, 5, {time_step()});
  launch(store().queue()(), find_midpoints_, store().covering(padded_count_));
  prepare_forces(parameters);
  conservation_.restart(constant);
  baseline_step_ = step;
  unsummed_ = false;
}

bool SteppedGravity::rehearse() {
  store().queue().finish();  // The forces read the midpoints.
  rehearse_all(passes, store());
  conservation_.rehearse();
  return false;
}

Readback* SteppedGravity::measure(cl_command_queue /*queue*/) {
  if (std::exchange(unsummed_, false)) conservation_.enqueue_latest();
  return conservation_.readback();
}

}  // namespace substep::sim
