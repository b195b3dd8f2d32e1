#include "app_files.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "common/shell_word.hpp"
#include "new/starter.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <ostream>

namespace substep::app {

void write_starter(const std::filesystem::path& folder) {
  const std::array<const char*, 2> names{"scene.toml", "kernel.cl"};
  std::error_code error;
  for (const char* name : names) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(folder / name, error))) continue;
    throw InputError(
        fmt::format("{} is already there, and is left as it is; name another folder", (folder / name).string()));
  }
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  for (const char* name : names) {
    check_writable(folder / name);
    write_file(folder / name, [&](std::ostream& out) { out << app_files::read(fmt::format("assets/new/{}", name)); });
  }
}

void execute(const NewCommand& command) {
  write_starter(command.folder);
  fmt::print("Wrote scene.toml and kernel.cl. Run them, and edit either while they run:\n\n    substep {}\n",
             shell_word((std::filesystem::path(command.folder) / "scene.toml").string()));
}

}  // namespace substep::app
