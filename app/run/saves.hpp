#pragma once

#include "common/saving.hpp"
#include "run/world.hpp"
#include "screenshot.hpp"

namespace substep::app {

/// Of a file in the current folder, after a scene's.
[[nodiscard]] std::string unused_name(std::string scene, std::string_view ending);
/// Returns what to tell the user.
std::string write_screenshot(const render::Image& image, const std::string& path);

/// The scenes, pictures, checkpoints and particles that a run saves as it goes. They are written on another thread.
class Saves {
 public:
  Saves(Notices& notices, const SceneOptions& options) : notices_(notices), series_(options) {}

  // These make files in the current folder, named by the scene.
  void save_scene(const sim::Scene& scene);
  void save_picture(render::Image image, const sim::Scene& scene);
  /// `ending` gives the format.
  void save_state(World& world, std::string_view ending);

  /// Makes the save of `--save-every` if stepping has stopped for it, and reports on what has been written.
  void follow(World& world);
  [[nodiscard]] SaveSeries& series() { return series_; }
  /// Waits for the writing to end. Returns whether every file is complete.
  bool finish();

 private:
  void write(Write job, bool announced);

  Notices& notices_;
  SaveSeries series_;
  std::future<std::string> writing_;
  bool announced_ = false;
  bool complete_ = true;
};

}  // namespace substep::app
