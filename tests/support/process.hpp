#pragma once

#include "support/files.hpp"

#include <nlohmann/json.hpp>

#include <functional>
#include <optional>

#include <sys/types.h>

namespace substep::test {

using Words = std::vector<std::string>;
/// Changes to the environment. An empty value removes the variable.
using Environment = std::map<std::string, std::string>;

struct Result {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;

  /// Standard output, which must be one JSON object from a run that succeeded.
  [[nodiscard]] nlohmann::json json() const;
};

/// A program running in a folder of its own, without the test driver unless `environment` names it.
class Process {
 public:
  explicit Process(const Words& command, const Environment& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  [[nodiscard]] bool running() const;
  Result wait();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] const Folder& folder() const { return folder_; }
  [[nodiscard]] std::string out() const { return read_file(folder_ / ".out"); }
  [[nodiscard]] std::string err() const { return read_file(folder_ / ".err"); }

 private:
  Folder folder_;
  pid_t id_ = 0;
  mutable std::optional<int> status_;  ///< The system gives it only once.
};

[[nodiscard]] Words operator+(Words first, const Words& second);
/// The command line that runs `substep` with `arguments`.
[[nodiscard]] Words substep_with(const Words& arguments);
[[nodiscard]] Result run_substep(const Words& arguments, const Environment& environment = {});

/// Polls until `condition` holds. False if a minute passes first, which no healthy machine needs.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

}  // namespace substep::test
