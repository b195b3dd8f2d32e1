#pragma once

#include <substep/sim/parameters.hpp>

#include <map>

namespace substep::app {

/// Remembers what a scene's parameters were before the user moved them.
class SceneDefaults {
 public:
  /// The value from the scene or the command line. If a reload or another scene has set it since, that is the new
  /// default.
  [[nodiscard]] double of(const sim::ParameterSpec& spec) const {
    const auto found = moved_.find(spec.key);
    return found != moved_.end() && found->second.now == spec.value ? found->second.original : spec.value;
  }
  /// The user is about to set `spec` to `value`.
  void note(const sim::ParameterSpec& spec, double value) { moved_[spec.key] = Moved{of(spec), value}; }
  void forget() { moved_.clear(); }

 private:
  struct Moved {
    double original = 0.0;
    double now = 0.0;
  };
  std::map<std::string, Moved> moved_;
};

}  // namespace substep::app
