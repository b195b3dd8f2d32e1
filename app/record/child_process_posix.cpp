#include "record/child_process.hpp"

#include "base/text.hpp"
#include "common/spawn.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

namespace substep::app {

ChildProcess::ChildProcess() {
  sigemptyset(&passed_on_);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM}) sigaddset(&passed_on_, signal);
  pthread_sigmask(SIG_BLOCK, &passed_on_, &mask_before_);
}

void ChildProcess::start(std::vector<std::string> words, std::vector<std::string> environment) {
  std::signal(SIGCHLD, SIG_DFL);  // Left ignored, the system would throw the program's status away.
  const std::string program = words.front();
  try {
    process_ =
        spawn({.words = std::move(words), .environment = std::move(environment), .blocked_signals = mask_before_});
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
  const int signal = sigtimedwait(&passed_on_, &sender, &limit);
  // What the terminal sends, such as Ctrl-C, has gone to the program too, and so has what it sends to its own group.
  // A hang-up goes only to the leader of a session.
  const bool from_terminal = sender.si_code == SI_KERNEL && (signal != SIGHUP || getsid(0) != getpid());
  if (signal > 0 && !from_terminal && sender.si_pid != process_) kill(process_, signal);

  int status = 0;
  if (waitpid(process_, &status, WNOHANG) != process_) return std::nullopt;
  return WIFSIGNALED(status) ? ProgramEnd{.signal = WTERMSIG(status)} : ProgramEnd{.status = WEXITSTATUS(status)};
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
