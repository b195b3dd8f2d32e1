#pragma once

#include <substep/units.hpp>

#include <map>
#include <string>
#include <vector>

namespace substep::app {

/// What the user should know, for the overlay and for standard error.
class Notices {
 public:
  /// Shown for a few seconds.
  void announce(const std::string& message);
  /// Shown for as long as it holds; an empty message ends it. Each new message is printed once.
  void set_condition(const std::string& topic, const std::string& message);

  /// Shown until another replaces it; an empty message ends it.
  void set_error(const std::string& message);

  [[nodiscard]] std::vector<std::string> current() const;
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  std::string error_;
  std::string announcement_;
  Instant announced_;
  std::map<std::string, std::string> conditions_;
  std::vector<std::string> printed_;
};

}  // namespace substep::app
