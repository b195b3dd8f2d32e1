#pragma once

#include "overlay/requests.hpp"
#include "run/frame_drawer.hpp"
#include "run/run_state.hpp"

namespace substep::app {

/// Carries out a frame's requests, takes in what other threads have finished, and gives the Pacer its next settings.
void update_between_frames(RunState& run, FrameDrawer& drawer, Requests requests);

}  // namespace substep::app
