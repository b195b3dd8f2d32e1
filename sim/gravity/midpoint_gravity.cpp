#include "gravity/midpoint_gravity.hpp"

#include <algorithm>
#include <cmath>

namespace substep::sim {

MidpointGravity::MidpointGravity(ParticleStore& store, std::uint32_t padded_count)
    : GravitySolver(store),
      integration(store.build({"gravity/leapfrog.cl", "gravity/integrate.cl"})),
      midpoint(store.allocate(4 * std::size_t{padded_count})),
      padded_count_(padded_count),
      measure_every_(store.count() > 200'000 ? 16 : 32),
      conservation_(store),
      find_midpoints_(integration, "find_midpoints") {
  set_arguments(find_midpoints_, store.position(), store.velocity(), midpoint, store.count(), padded_count);
}

bool MidpointGravity::softened(const Parameters& parameters) const {
  return std::max(store().placement().largest_mass, 1.0) <
         large_real() * std::pow(parameters.number("gravity.softening"), 3);
}

void MidpointGravity::end_step(std::uint64_t step) {
  if (!measuring(step)) return;
  if (step == baseline_step_) conservation_.enqueue_baseline();
  unsummed_ = true;
}

void MidpointGravity::on_prepare(const Parameters& parameters, std::uint64_t step) {
  store().real().set_argument(find_midpoints_, 5, {time_step()});
  launch(store().queue()(), find_midpoints_, store().covering(padded_count_));
  prepare_steps(parameters);
  conservation_.restart(parameters.number("gravity.constant"));
  baseline_step_ = step;
  unsummed_ = false;
}

bool MidpointGravity::rehearse() {
  store().queue().finish();  // The forces read the midpoints.
  rehearse_all(passes, store());
  conservation_.rehearse();
  return false;
}

Readback* MidpointGravity::measure(cl_command_queue /*queue*/) {
  if (std::exchange(unsummed_, false)) conservation_.enqueue_latest();
  return conservation_.readback();
}

}  // namespace substep::sim
