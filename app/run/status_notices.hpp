#pragma once

#include "run/run_state.hpp"

namespace substep::app {

/// Tells the user where the run is not as they asked, and what is under way. Each notice lasts as long as its cause.
void update_status_notices(RunState& run);

}  // namespace substep::app
