#pragma once

// A CPU driver runs kernels inside this process, so one that writes outside its arrays takes the process down.

#include <substep/sim/scene.hpp>

namespace substep::app {

/// From now on, a crash says which of `scene`'s own kernels was running and how to find the line. Does nothing for a
/// scene with no kernel of the user's. May be called from any thread.
void explain_crashes_in(const sim::Scene& scene);

/// The same advice, to follow `error` if that is a GPU's way to report such a kernel. Otherwise empty.
[[nodiscard]] std::string advice_on_lost_device(std::string_view error);

}  // namespace substep::app
