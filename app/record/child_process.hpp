#pragma once

#include <substep/units.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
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
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// `variables` are changes to its environment, as NAME=VALUE. Throws InputError if it cannot be started.
  void start(const std::vector<std::string>& words, const std::vector<std::string>& variables);
  /// Passes signals on for up to `time`. Empty if the program is still running.
  [[nodiscard]] std::optional<ProgramEnd> wait(Milliseconds time);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Lines of a list: the ways in which a program on this system can get past the layer.
[[nodiscard]] std::string_view ways_past_the_layer();

/// Ends this process in the same way, so that whoever started it sees what the program did.
[[noreturn]] void end_as(ProgramEnd end);

}  // namespace substep::app
