#pragma once

#include <substep/units.hpp>

#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace substep::app {

/// How a program ended.
struct ProgramEnd {
  int status = 0;
  int signal = 0;  ///< The one that killed it, or 0.
};

/// A program that this one stands in front of: it has the same streams, and gets the signals that are sent here.
class ChildProcess {
 public:
  /// From here on, signals wait to be passed on. Make it before any thread, since threads inherit that.
  ChildProcess();

  /// Throws InputError if the program cannot be started.
  void start(std::vector<std::string> words, std::vector<std::string> environment);
  /// Passes signals on for up to `time`. Empty if the program is still running.
  [[nodiscard]] std::optional<ProgramEnd> wait(Milliseconds time);

 private:
  sigset_t passed_on_{};
  sigset_t mask_before_{};
  int process_ = 0;
};

/// Ends this process in the same way, so that whoever started it sees what the program did.
[[noreturn]] void end_as(ProgramEnd end);

}  // namespace substep::app
