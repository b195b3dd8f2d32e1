#pragma once

#include <array>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace substep::app {

/// How to start another program. What is left empty is as in this one.
struct Spawn {
  static constexpr int nowhere = -1;  ///< For a stream: it is empty, or what is written to it is thrown away.

  std::vector<std::string> words;      ///< The first is looked for on the PATH, unless it has a slash.
  std::vector<std::string> variables;  ///< Changes to the environment, as NAME=VALUE.
  std::optional<int> input;
  std::optional<int> output;
  std::optional<int> errors;
  bool spared_ctrl_c = false;  ///< It gets a process group of its own.
  bool default_signals = false;
  std::optional<sigset_t> blocked_signals;
};

/// Returns the process. Throws std::system_error if it cannot be started.
[[nodiscard]] int spawn(Spawn how);

/// The reading and the writing end. No other program inherits them, for a stray copy of the second would keep the
/// first from ever ending. Throws std::system_error.
[[nodiscard]] std::array<int, 2> open_pipe();

}  // namespace substep::app
