#include "record/child_process.hpp"

#include "base/text.hpp"

#include <substep/error.hpp>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

namespace substep::app {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

ChildProcess::ChildProcess() {
  sigemptyset(&passed_on_);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM}) sigaddset(&passed_on_, signal);
  pthread_sigmask(SIG_BLOCK, &passed_on_, &mask_before_);
}

void ChildProcess::start(std::vector<std::string> words, std::vector<std::string> environment) {
  std::signal(SIGCHLD, SIG_DFL);  // Left ignored, the system would throw the program's status away.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &mask_before_);
  const int error = posix_spawnp(&process_, words.front().c_str(), nullptr, &attributes, null_terminated(words).data(),
                                 null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return;
  const bool lies_here = words.front().find('/') == std::string::npos && access(words.front().c_str(), X_OK) == 0;
  throw InputError(fmt::format("cannot start '{}': {}{}", printable(words.front()),
                               std::generic_category().message(error),
                               lies_here ? "; for the one in this folder, put ./ before its name" : ""));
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
