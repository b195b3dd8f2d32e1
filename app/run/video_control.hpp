#pragma once

#include "run/notices.hpp"
#include "run/paced_simulation.hpp"
#include "view/video.hpp"

namespace substep::app {

/// Starts and ends a run's videos. While one is being made the pacing is `fixed`; afterwards the user's is put back.
class VideoControl {
 public:
  VideoControl(const render::Surface& surface, render::Method method, std::optional<Hertz> rate,
               PacedSimulation& simulation, Notices& notices);

  /// Null unless one is being made.
  [[nodiscard]] const Video* current() const { return video_ ? &*video_ : nullptr; }
  /// The same, once it has a frame.
  [[nodiscard]] const Video* current_with_frames() const { return video_ && video_->frames() > 0 ? &*video_ : nullptr; }
  /// Whether the video is the one that `--video` asked for.
  [[nodiscard]] bool from_command_line() const { return from_command_line_; }
  /// Whether that one has failed, which leaves the run with no purpose.
  [[nodiscard]] bool ends_run() const { return from_command_line_ && !complete_; }

  // These change `settings`, which the caller then gives to the Pacer.
  /// For `--video`, before the first frame. Throws Error.
  void start_with_run(const std::string& path, PacingSettings& settings);
  /// Ends the video, or starts one that is named after the scene.
  void toggle(PacingSettings& settings);
  /// Another scene has started. If it has brought a pacing mode into `settings`, that is the one to put back.
  void follow_new_scene(bool brings_pacing, PacingSettings& settings);
  /// Keeps the pacing `fixed` during a video, and puts the user's back after it.
  void hold_pacing(PacingSettings& settings);

  /// Whether `shown` is the state that the video is waiting for.
  [[nodiscard]] bool wants(const Shown& shown) const;
  /// Draws that state as the video's next frame. A failure ends the video.
  void add_frame(Viewer& viewer, const Shown& shown);
  /// Ends the video, if one is being made. Returns whether every video is complete.
  bool finish(RunResult result = RunResult::sound);

 private:
  void start(const std::string& path, PacingSettings& settings);

  const render::Surface& surface_;
  render::Method method_;
  Hertz rate_;
  PacedSimulation& simulation_;
  Notices& notices_;
  std::optional<Video> video_;
  std::optional<PacingSettings> users_settings_;  ///< From before the video, until they have been put back.
  bool from_command_line_ = false;
  bool steps_given_ = false;  ///< The user has set the steps for a frame. Otherwise they follow from the speed.
  bool complete_ = true;
};

}  // namespace substep::app
