#pragma once

#include "commands.hpp"

#include <substep/sim/simulation.hpp>

#include <functional>

namespace substep::app {

/// Writes a file, on any thread, and returns what to tell the user. Throws Error.
using Write = std::function<std::string()>;

/// A sentence for each way that a file at `path` will lack or rename the columns that the scene's particles came with.
[[nodiscard]] std::vector<std::string> losses_in_save(const sim::Scene& scene, const std::string& path);

/// Takes a copy of the state, which must be at rest. The ending of `path` gives the format.
/// A state with a fault never replaces a file.
[[nodiscard]] Write stage_save(const sim::Simulation& simulation, const std::string& path);

/// The saves of `--save-every`. Steps are the Pacer's.
class SaveSeries {
 public:
  explicit SaveSeries(const SceneOptions& options);

  /// The step of the next save. Empty if there is no series.
  [[nodiscard]] std::optional<std::uint64_t> next_stop(const sim::Simulation& simulation) const;
  /// Stages the save that is due, and moves on to the next. VTK files are listed in a .pvd file beside them.
  [[nodiscard]] Write stage(const sim::Simulation& simulation);
  /// Whether one of the numbered files could be `file`.
  [[nodiscard]] bool could_write(const std::filesystem::path& file) const;
  /// For a simulation that has been reset or replaced.
  void restart() { saved_.reset(); }

 private:
  [[nodiscard]] std::filesystem::path path_at(std::uint64_t step) const;

  std::filesystem::path path_;
  std::optional<std::uint64_t> every_;
  std::optional<std::uint64_t> saved_;  ///< The overall step of the last save.
};

}  // namespace substep::app
