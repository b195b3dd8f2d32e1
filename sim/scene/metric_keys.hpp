#pragma once

#include "scene/scene_document.hpp"

namespace substep::sim {

/// Reads [metrics] into `scene`. Whether each one's array is there can be told only once the solver is made.
void read_metrics(SceneDocument& document, Scene& scene);

}  // namespace substep::sim
