#include "gravity/stepped_gravity.hpp"

namespace substep::sim {

SteppedGravity::SteppedGravity(ParticleStore& store, std::uint32_t padded_count, std::uint32_t lanes)
    : MidpointGravity(store, padded_count),
      sums(store.allocate(4 * std::size_t{padded_count} * lanes)),
      integrate_(integration, "integrate") {
  set_arguments_from(integrate_, 1, store.position(), store.velocity(), midpoint, sums, samples(),
                     cl_uint2{{padded_count, lanes}}, cl_uint{0});

  Pass& pass = passes.emplace_back(item_pass("integrate", {store, integrate_, store.count(), Effort::light}, false));
  pass.phase.tiles_per_wave = pass.phase.tiles_per_wave / 2 / lanes + 1;
  pass.enqueue = [this, tiles = pass.phase.tiles, launch_slice = pass.enqueue](cl_command_queue queue,
                                                                               const Slice& slice) {
    integrate_.setArg(7, static_cast<cl_uint>(measuring(slice.step)));
    launch_slice(queue, slice);
    if (slice.first_tile + slice.tiles == tiles) end_step(slice.step);
  };
}

void SteppedGravity::prepare_steps(const Parameters& parameters) {
  store().real().set_argument(integrate_, 8, {time_step()});
  store().real().set_argument(integrate_, 9, {parameters.number("gravity.constant") * time_step()});
  prepare_forces(parameters);
}

}  // namespace substep::sim
