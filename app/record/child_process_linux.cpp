#include "record/child_process.hpp"

#include "base/text.hpp"
#include "platform/spawn_posix.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

namespace substep::app {

struct ChildProcess::State {
  sigset_t passed_on{};
  sigset_t mask_before{};
  int process = 0;
};

ChildProcess::ChildProcess() : state_(std::make_unique<State>()) {
  sigemptyset(&state_->passed_on);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&state_->passed_on, signal);
  pthread_sigmask(SIG_BLOCK, &state_->passed_on, &state_->mask_before);
}

ChildProcess::~ChildProcess() = default;

void ChildProcess::start(const std::vector<std::string>& words, const std::vector<std::string>& variables) {
  std::signal(SIGCHLD, SIG_DFL);  // Left ignored, the system would throw the program's status away.
  const std::string& program = words.front();
  try {
    state_->process = spawn({.words = words, .variables = variables, .blocked_signals = state_->mask_before});
  } catch (const std::system_error& error) {
    const bool lies_here = program.find('/') == std::string::npos && access(program.c_str(), X_OK) == 0;
    const bool lacks_interpreter = error.code() == std::errc::executable_format_error;
    throw InputError(fmt::format("cannot start '{}': {}{}", printable(program), error.code().message(),
                                 lies_here           ? "; for the one in this folder, put ./ before its name"
                                 : lacks_interpreter ? "; if it is a script with no #! line, put sh before it"
                                                     : ""));
  }
}

std::optional<ProgramEnd> ChildProcess::wait(Milliseconds time) {
  const auto whole = std::chrono::duration_cast<std::chrono::seconds>(time);
  const timespec limit{whole.count(), std::chrono::duration_cast<std::chrono::nanoseconds>(time - whole).count()};
  siginfo_t sender{};
  const int signal = sigtimedwait(&state_->passed_on, &sender, &limit);
  // What the terminal sends, such as Ctrl-C, has gone to the program too, and so has what it sends to its own group.
  // A hang-up goes only to the leader of a session.
  const bool from_terminal = sender.si_code == SI_KERNEL && (signal != SIGHUP || getsid(0) != getpid());
  if (signal > 0 && !from_terminal && sender.si_pid != state_->process) kill(state_->process, signal);

  int status = 0;
  if (waitpid(state_->process, &status, WNOHANG) != state_->process) return std::nullopt;
  return WIFSIGNALED(status) ? ProgramEnd{.signal = WTERMSIG(status)} : ProgramEnd{.status = WEXITSTATUS(status)};
}

std::string_view ways_past_the_layer() {
  return "  - it runs in a sandbox such as Flatpak or Snap, as another user, or as a 32-bit or static program\n"
         "  - a script that starts it clears LD_PRELOAD, OPENCL_LAYERS or SUBSTEP_RECORD_CHANNEL";
}

void end_as(ProgramEnd end) {
  std::fflush(nullptr);
  if (end.signal != 0) {
    const rlimit no_core{};  // It would take the place of the program's own.
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(end.signal, SIG_DFL);
    sigset_t only{};
    sigemptyset(&only);
    sigaddset(&only, end.signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(end.signal);
  }
  std::_Exit(end.signal != 0 ? 128 + end.signal : end.status);
}

}  // namespace substep::app
