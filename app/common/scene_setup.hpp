#pragma once

#include "commands.hpp"

#include <substep/sim/scene_file.hpp>

namespace substep::app {

/// Reads the scene, applies the options to it, and checks that `--save` will work.
[[nodiscard]] sim::Scene set_up_scene(const SceneOptions& options);

/// What to tell a user who resumes a checkpoint on another device than its own.
[[nodiscard]] std::optional<std::string> note_on_device(const sim::Scene& scene, const DeviceInfo& device);

/// Tells the user something, on standard error.
void say(const std::string& message);

using Path = std::optional<std::string>;
/// Throws InputError unless every output can be written, and is neither another output nor one of `others`.
void check_outputs(const std::vector<Path>& outputs, std::vector<Path> others);

}  // namespace substep::app
