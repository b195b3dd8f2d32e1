// How the demo paces itself around a video.

#include "run/demo.hpp"

#include <substep/error.hpp>

namespace substep::app {

void Demo::start_film(const std::string& path, PacingSettings& settings) {
  world_.pacer().drain();
  const PacerStatus status = world_.pacer().status();
  // A later state than the present one is sure to get a snapshot, and so is the first.
  const SnapshotStamp first{.generation = status.generation, .step = frames_ == 0 ? 0 : status.step + 1};
  Film& film = film_.emplace(surface_.gl(), method_, path,
                             Film::Format{surface_.size(), command_.rate.value_or(usual_film_rate)}, first);
  before_film_ = settings;
  film_steps_chosen_ = settings.steps_per_frame && (command_.video || settings.pacing == Pacing::fixed);
  if (!film_steps_chosen_)
    settings.steps_per_frame = film.steps_for(settings.speed, world_.simulation().solver().clock().time_step);
  settings.pacing = Pacing::fixed;
}

// Before the frame's own drawing, so that the steps for the next frame are granted with it.
void Demo::film(const Shown& shown) {
  if (!film_ || !shown.stamp || !film_->wants(*shown.stamp, world_.pacer().status().generation)) return;
  PacingSettings settings = world_.pacer().settings();
  const std::uint64_t steps = settings.steps_per_frame.value_or(1);
  const double time_step = world_.simulation().solver().clock().time_step;
  const bool by_speed = settings.smooth && !film_steps_chosen_ && steps == film_->steps_for(settings.speed, time_step);
  try {
    film_->take(viewer_, shown, by_speed ? film_->stride_for(settings.speed, time_step) : static_cast<double>(steps));
    viewer_.steering().goal().orbit(
        {static_cast<float>(shown.parameters.number("camera.spin") * film_->period().count())}, {});
  } catch (const Error& error) {
    notices_.set_error(error.what());
    film_.reset();
    films_complete_ = false;
    quitting_ = command_.video.has_value();
  }
  settings.last_step = last_step();
  world_.pacer().configure(settings);
}

void Demo::follow_film(const Requests& requests, PacingSettings& settings) {
  if (requests.toggle_film && film_) {
    end_film();
  } else if (requests.toggle_film) {
    try {
      start_film(unused_name(world_.simulation().scene().name, ".mp4"), settings);
    } catch (const Error& error) {
      notices_.announce(error.what());
    }
  }
  if (film_) {
    settings.pacing = Pacing::fixed;
  } else if (const std::optional<PacingSettings> before = std::exchange(before_film_, std::nullopt)) {
    settings.pacing = before->pacing;
    settings.steps_per_frame = before->steps_per_frame;
    command_.video.reset();
  }
}

bool Demo::end_film() {
  try {
    if (film_) notices_.confirm(film_->finish());
  } catch (const Error& error) {
    notices_.announce(error.what());
    films_complete_ = false;
  }
  film_.reset();
  return films_complete_;
}

}  // namespace substep::app
