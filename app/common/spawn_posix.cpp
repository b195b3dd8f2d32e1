#include "common/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace substep::app {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

int spawn(Spawn how) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const std::optional<int> file = stream == STDIN_FILENO ? how.input : how.output;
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
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, how.words.front().c_str(), &files, &attributes, null_terminated(how.words).data(),
                   how.environment ? null_terminated(*how.environment).data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return process;
}

}  // namespace substep::app
