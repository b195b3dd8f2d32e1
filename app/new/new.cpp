#include "app_files.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "new/starter.hpp"
#include "platform/desktop.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>

#include <ostream>
#include <span>

namespace substep::app {

std::vector<std::string> write_starter(const std::filesystem::path& folder, const std::string& template_name) {
  std::vector<std::string> names{"scene.toml", "kernel.cl"};
  if (template_name == "image") names.emplace_back("photo.jpg");
  std::error_code error;
  for (const std::string& name : names) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(folder / name, error))) continue;
    throw InputError(
        fmt::format("{} is already there, and is left as it is; name another folder", (folder / name).string()));
  }
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  for (const std::string& name : names) {
    check_writable(folder / name);
    const std::string source =
        name == "photo.jpg" ? "docs/images/harbour.jpg" : fmt::format("assets/new/{}/{}", template_name, name);
    write_file(folder / name, [&](std::ostream& out) { out << app_files::read(source); });
  }
  return names;
}

void execute(const NewCommand& command) {
  const std::vector<std::string> names = write_starter(command.folder, command.template_name);
  fmt::print("Wrote {} and {}. Run them, and edit them while they run:\n\n    substep {}\n",
             join(std::span(names).first(names.size() - 1)), names.back(),
             shell_word((std::filesystem::path(command.folder) / "scene.toml").string()));
}

}  // namespace substep::app
