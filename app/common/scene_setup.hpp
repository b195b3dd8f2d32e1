#pragma once

#include "commands.hpp"
#include "common/outputs.hpp"

#include <substep/sim/scene_file.hpp>

namespace substep::app {

/// Reads the scene, applies the options to it, and says how its particles were read. Checks that `--save` and the other
/// `outputs` will work, and will replace nothing that the scene is made from.
[[nodiscard]] sim::Scene set_up_scene(const SceneOptions& options, std::vector<Output> outputs = {});

/// What to tell a user who resumes a checkpoint on another device than its own.
[[nodiscard]] std::optional<std::string> note_on_device(const sim::Scene& scene, const DeviceInfo& device);

/// Tells the user something, on standard error. It does not fail, even if the terminal has closed.
void say(const std::string& message);

}  // namespace substep::app
