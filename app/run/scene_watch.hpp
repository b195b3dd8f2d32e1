#pragma once

#include <substep/sim/scene_file.hpp>
#include <substep/units.hpp>

#include <map>

namespace substep::app {

/// Notices when a scene's files have been saved.
class SceneWatch {
 public:
  /// Watches nothing.
  SceneWatch() = default;
  /// Reads a scene, by its name or its path, and watches its files. Throws InputError.
  [[nodiscard]] static SceneWatch start(const std::string& scene);

  /// True once for each edit, when the files have been still for a moment. Editors save in several steps.
  [[nodiscard]] bool edited();
  /// Watches these files too, from now.
  void add(const std::vector<std::filesystem::path>& files);

  /// As its files read, before any option was applied to it.
  [[nodiscard]] const sim::Scene& scene() const { return scene_; }

 private:
  using Stamp = std::pair<std::optional<std::int64_t>, std::uintmax_t>;
  [[nodiscard]] static Stamp stamp_of(const std::filesystem::path& file);

  sim::Scene scene_;
  std::map<std::filesystem::path, Stamp> stamps_;
  bool unsettled_ = false;
  Instant next_look_;
};

}  // namespace substep::app
