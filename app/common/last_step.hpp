#pragma once

#include "commands.hpp"

#include <substep/sim/simulation.hpp>

namespace substep::app {

/// Where `--steps` or `--until` ends a run, whichever comes first, as the Pacer counts. It moves if the time step does.
[[nodiscard]] std::optional<std::uint64_t> last_step_of(const sim::Simulation& simulation, const StopOptions& stop);

/// Throws InputError if the simulation starts after the time of `--until`, or could never get there.
void check_stop(const sim::Simulation& simulation, const StopOptions& stop);

}  // namespace substep::app
