#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace substep::app {

/// A program that works for this one, such as ffmpeg. It has none of this one's streams, and Ctrl-C does not reach it.
/// It runs on if this goes first.
class HelperProgram {
 public:
  /// Which of its streams output() gives. The other is thrown away.
  enum class Kept { nothing, output, errors };

  /// The first of `words` is looked for on the PATH, unless it has a folder. Throws std::system_error.
  HelperProgram(const std::vector<std::string>& words, Kept kept);
  HelperProgram(const HelperProgram&) = delete;
  HelperProgram& operator=(const HelperProgram&) = delete;
  ~HelperProgram();

  /// To its standard input. False if it has stopped reading.
  [[nodiscard]] bool write(std::span<const std::byte> bytes);
  /// Ends its input, and waits for it. Returns whether it did well.
  [[nodiscard]] bool wait();
  /// The same, but empty if it is still running.
  [[nodiscard]] std::optional<bool> poll();
  /// The start of what it has printed.
  [[nodiscard]] std::string output(std::size_t most_bytes) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The program called `name`, with no ending: on the PATH, or on Windows also beside this one.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace substep::app
