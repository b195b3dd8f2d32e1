#include "platform/helper_program.hpp"

#include "platform/spawn_posix.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <system_error>

namespace substep::app {

struct HelperProgram::State {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  std::optional<bool> finish(int options) {
    input.reset();
    int status = -1;
    pid_t ended = 0;
    while (!succeeded && (ended = waitpid(process, &status, options)) < 0 && errno == EINTR) {
    }
    if (ended != 0) succeeded = status == 0;
    return succeeded;
  }

  File input{nullptr, std::fclose};
  File output{nullptr, std::fclose};
  pid_t process = 0;
  std::optional<bool> succeeded;  ///< The system says it only once.
};

HelperProgram::HelperProgram(const std::vector<std::string>& words, Kept kept) : state_(std::make_unique<State>()) {
  State& s = *state_;
  if (kept != Kept::nothing) s.output.reset(std::tmpfile());
  if (kept != Kept::nothing && !s.output) throw std::system_error(errno, std::generic_category());
  const std::array<int, 2> ends = open_pipe();
  const State::File reading(fdopen(ends[0], "r"), std::fclose);
  s.input.reset(fdopen(ends[1], "w"));
  const auto file_for = [&](Kept stream) { return kept == stream ? fileno(s.output.get()) : Spawn::nowhere; };
  // One whose words are read inherits survive_failed_writes(), and so lives to say what went wrong.
  s.process = spawn({.words = words,
                     .input = ends[0],
                     .output = file_for(Kept::output),
                     .errors = file_for(Kept::errors),
                     .spared_ctrl_c = true,
                     .default_signals = kept == Kept::nothing});
}

HelperProgram::~HelperProgram() = default;

bool HelperProgram::write(std::span<const std::byte> bytes) {
  return state_->input && std::fwrite(bytes.data(), 1, bytes.size(), state_->input.get()) == bytes.size();
}

bool HelperProgram::wait() {
  return state_->finish(0).value_or(false);
}

std::optional<bool> HelperProgram::poll() {
  return state_->finish(WNOHANG);
}

std::string HelperProgram::output(std::size_t most_bytes) const {
  std::string text(most_bytes, ' ');
  const ssize_t length = state_->output ? pread(fileno(state_->output.get()), text.data(), text.size(), 0) : 0;
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(length, 0)));
  return text;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* list = std::getenv("PATH");
  std::istringstream folders(list != nullptr ? list : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path program = std::filesystem::path(folder) / name;
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

}  // namespace substep::app
