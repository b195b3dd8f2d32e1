#include "platform/desktop.hpp"

namespace substep::app {

std::unique_ptr<HelperProgram> open_with_usual_program(const std::filesystem::path& path) {
  return std::make_unique<HelperProgram>(std::vector<std::string>{"xdg-open", path.string()},
                                         HelperProgram::Kept::nothing);
}

DesktopWords desktop_words() {
  return {.opener = "xdg-open",
          .opener_missing = "is not on the PATH (it comes with xdg-utils)",
          .getting_ffmpeg = "on Debian or Ubuntu, `sudo apt install ffmpeg`"};
}

}  // namespace substep::app
