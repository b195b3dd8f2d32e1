#pragma once

// Starting a scene again, or going over to another. These change `settings`, which the caller then gives to the Pacer.

#include "run/run_state.hpp"

namespace substep::app {

/// Goes back to the initial particles.
void reset_scene(RunState& run, PacingSettings& settings);
/// Starts a reload if the scene's files have been edited, and switches to a simulation that has finished loading.
void follow_loader(RunState& run, PacingSettings& settings);

}  // namespace substep::app
