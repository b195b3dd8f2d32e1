#pragma once

// Starting a scene again, or going over to another. These change `settings`, which the caller then gives to the Pacer.

#include "run/run_state.hpp"

namespace substep::app {

/// What the user should know of a simulation that has just started: how its particles were read, and any warnings.
[[nodiscard]] std::vector<Notice> start_notices(const PacedSimulation& simulation, const DeviceInfo& device);

/// Goes back to the initial particles.
void reset_scene(RunState& run, PacingSettings& settings);
/// Starts a reload if the scene's files have been edited, and switches to a simulation that has finished loading.
void follow_loader(RunState& run, PacingSettings& settings);

}  // namespace substep::app
