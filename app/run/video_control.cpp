#include "run/video_control.hpp"

#include "run/saves.hpp"

#include <substep/error.hpp>

#include <utility>

namespace substep::app {

VideoControl::VideoControl(const render::Surface& surface, render::Method method, std::optional<Hertz> rate,
                           PacedSimulation& simulation, Notices& notices)
    : surface_(surface),
      method_(method),
      rate_(rate.value_or(default_video_rate)),
      simulation_(simulation),
      notices_(notices) {}

void VideoControl::start(const std::string& path, PacingSettings& settings) {
  simulation_.pacer().drain();
  const PacerStatus status = simulation_.pacer().status();
  // The present state may have had no snapshot, unless it is the run's first. The next is sure to get one.
  const SnapshotStamp first{.generation = status.generation, .step = from_command_line_ ? 0 : status.step + 1};
  const Video& video = video_.emplace(surface_.gl(), method_, path, Video::Format{surface_.size(), rate_}, first);
  users_settings_ = settings;
  steps_given_ = settings.steps_per_frame && (from_command_line_ || settings.pacing == Pacing::fixed);
  if (!steps_given_) settings.steps_per_frame = video.steps_for(settings.speed, simulation_.time_step());
  settings.pacing = Pacing::fixed;
}

void VideoControl::start_with_run(const std::string& path, PacingSettings& settings) {
  from_command_line_ = true;
  start(path, settings);
}

void VideoControl::toggle(PacingSettings& settings) {
  if (video_) {
    finish();
    return;
  }
  try {
    start(unused_name(simulation_.scene().name, ".mp4"), settings);
  } catch (const Error& error) {
    notices_.announce(error.what());
    complete_ = false;
  }
}

void VideoControl::follow_new_scene(bool brings_pacing, PacingSettings& settings) {
  if (!users_settings_) return;
  if (brings_pacing) users_settings_->pacing = settings.pacing;
  if (video_) settings.steps_per_frame = video_->steps_for(settings.speed, simulation_.time_step());
}

void VideoControl::hold_pacing(PacingSettings& settings) {
  if (video_) {
    settings.pacing = Pacing::fixed;
  } else if (const std::optional<PacingSettings> users = std::exchange(users_settings_, std::nullopt)) {
    settings.pacing = users->pacing;
    settings.steps_per_frame = users->steps_per_frame;
    from_command_line_ = false;
  }
}

bool VideoControl::wants(const Shown& shown) const {
  return video_ && shown.stamp && video_->wants(*shown.stamp, simulation_.pacer().status().generation);
}

void VideoControl::add_frame(Viewer& viewer, const Shown& shown) {
  if (!video_) return;
  const PacingSettings& settings = simulation_.pacer().settings();
  const std::uint64_t steps = settings.steps_per_frame.value_or(1);
  const double time_step = simulation_.time_step();
  // With smoothing, frames fall between steps, so the speed need not be rounded to whole steps.
  const bool exact_speed = settings.smooth && !steps_given_ && steps == video_->steps_for(settings.speed, time_step);
  const double stride = exact_speed ? video_->stride_for(settings.speed, time_step) : static_cast<double>(steps);
  try {
    video_->add_frame(viewer, shown, stride);
    viewer.spin_camera(shown, video_->period());
  } catch (const Error& error) {
    notices_.set_error(error.what());
    video_.reset();
    complete_ = false;
  }
}

bool VideoControl::finish(RunResult result) {
  try {
    if (video_) notices_.confirm(video_->finish(result));
  } catch (const Error& error) {
    notices_.announce(error.what());
    complete_ = false;
  }
  video_.reset();
  return complete_;
}

}  // namespace substep::app
