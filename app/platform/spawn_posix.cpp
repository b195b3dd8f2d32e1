#include "platform/spawn_posix.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <system_error>

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): no header of macOS's has it.

namespace substep::app {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  const auto changed = static_cast<std::ptrdiff_t>(variables.size());
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable(*entry);
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    const auto replaces_it = [&](const std::string& ours) { return ours.starts_with(name); };
    if (name.empty() || std::none_of(variables.begin(), variables.begin() + changed, replaces_it))
      variables.emplace_back(variable);
  }
  return variables;
}

}  // namespace

int spawn(Spawn how) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const std::optional<int> file = stream == STDIN_FILENO    ? how.input
                                    : stream == STDOUT_FILENO ? how.output
                                                              : how.errors;
    if (file == Spawn::nowhere) {
      posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    } else if (file) {
      posix_spawn_file_actions_adddup2(&files, *file, stream);
    }
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals{};
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  if (how.blocked_signals) posix_spawnattr_setsigmask(&attributes, &*how.blocked_signals);
  posix_spawnattr_setflags(&attributes, static_cast<short>((how.spared_ctrl_c ? POSIX_SPAWN_SETPGROUP : 0) |
                                                           (how.default_signals ? POSIX_SPAWN_SETSIGDEF : 0) |
                                                           (how.blocked_signals ? POSIX_SPAWN_SETSIGMASK : 0)));
  std::vector<std::string> environment = environment_with(std::move(how.variables));
  pid_t process = 0;
  const int error = posix_spawnp(&process, how.words.front().c_str(), &files, &attributes,
                                 null_terminated(how.words).data(), null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return process;
}

}  // namespace substep::app
