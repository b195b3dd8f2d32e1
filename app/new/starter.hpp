#pragma once

#include <filesystem>

namespace substep::app {

/// Writes scene.toml and kernel.cl. Throws InputError, and writes nothing, if either is there.
void write_starter(const std::filesystem::path& folder);

}  // namespace substep::app
