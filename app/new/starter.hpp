#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace substep::app {

/// Writes the files of one of the templates under assets/new, and returns their names. Throws InputError, and writes
/// nothing, if any is there.
std::vector<std::string> write_starter(const std::filesystem::path& folder,
                                       const std::string& template_name = "particles");

}  // namespace substep::app
