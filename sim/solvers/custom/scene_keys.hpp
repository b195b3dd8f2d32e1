#pragma once

#include "scene/scene_document.hpp"

namespace substep::sim {

/// Reads [kernel], [arrays], [fields], [draw] and [parameters] into `scene`. Unless it `may_read_files`, the kernel's
/// source must stand in the document.
void read_user_kernel(SceneDocument& document, bool may_read_files, Scene& scene);

}  // namespace substep::sim
