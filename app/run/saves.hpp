#pragma once

#include "common/saving.hpp"
#include "run/notices.hpp"
#include "run/paced_simulation.hpp"
#include "screenshot.hpp"

namespace substep::app {

/// The first of `scene`-1, `scene`-2 and so on, with `ending`, that is not yet in the current folder.
[[nodiscard]] std::string unused_name(std::string scene, std::string_view ending);
/// Returns what to tell the user.
std::string write_screenshot(const render::Image& image, const std::string& path);

/// The scenes, pictures, checkpoints and particles that a run saves as it goes. They are written on another thread.
class Saves {
 public:
  Saves(PacedSimulation& simulation, Notices& notices, const SceneOptions& options)
      : simulation_(simulation), notices_(notices), series_(options) {}

  // These make files in the current folder, named by the scene.
  void save_scene(const sim::Scene& scene);
  void save_screenshot(render::Image image);
  /// `ending` gives the format.
  void save_state(std::string_view ending);

  /// Makes the save of `--save-every` if stepping has stopped for it. It waits for the last file to be written.
  void save_if_due();
  /// The same, and reports on what has been written, but never waits: on a slow disk the steps do, and frames go on.
  void poll();
  /// The step at which stepping must stop for the next save of `--save-every`.
  [[nodiscard]] std::optional<std::uint64_t> next_stop() const { return simulation_.next_save(series_); }
  /// For a simulation that has been reset or replaced.
  void restart_series() { series_.restart(); }
  /// Waits for the writing to end. Returns whether every file is complete.
  bool finish();

 private:
  void write(Write job, bool announced);

  PacedSimulation& simulation_;
  Notices& notices_;
  SaveSeries series_;
  std::future<std::string> writing_;
  bool announced_ = false;
  bool complete_ = true;
};

}  // namespace substep::app
