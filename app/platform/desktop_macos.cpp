#include "platform/desktop.hpp"

namespace substep::app {

std::unique_ptr<HelperProgram> open_with_usual_program(const std::filesystem::path& path) {
  return std::make_unique<HelperProgram>(std::vector<std::string>{"open", path.string()}, HelperProgram::Kept::nothing);
}

DesktopWords desktop_words() {
  return {.opener = "open",
          .opener_missing = "is not on the PATH",
          .getting_ffmpeg = "with Homebrew, `brew install ffmpeg`"};
}

}  // namespace substep::app
