#pragma once

#include <substep/sim/scene.hpp>

namespace substep::sim {

struct Reload {
  Scene scene;
  bool keeps_state = false;  ///< It begins from the same particles as the running one, and so can go on from its state.
};

/// What a running scene becomes when its file, which read as `before`, now reads as `after`. Whatever the edit has
/// changed is taken from the file. The rest stays as the options and the sliders have set it.
[[nodiscard]] Reload apply_edit(const Scene& running, const Scene& before, Scene after);

}  // namespace substep::sim
