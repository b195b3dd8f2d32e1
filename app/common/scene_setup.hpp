#pragma once

#include "commands.hpp"
#include "scene/scene.hpp"

namespace substep::app {

/// Reads the scene, applies the options to it, and checks that `--save` will work.
[[nodiscard]] sim::Scene set_up_scene(const SceneOptions& options);

/// Tells the user something, on standard error.
void say(const std::string& message);

}  // namespace substep::app
