// How the demo paces itself around a video.

#include "run/demo.hpp"

#include <substep/error.hpp>

namespace substep::app {

void Demo::start_film(const std::string& path, PacingSettings& settings) {
  world_.pacer().drain();
  const PacerStatus status = world_.pacer().status();
  // A later state than the present one is sure to get a snapshot, and so is the first.
  const SnapshotStamp first{.generation = status.generation, .step = frames_ == 0 ? 0 : status.step + 1};
  Film& film = film_.emplace(surface_.gl(), path, surface_.size(), command_.rate.value_or(usual_film_rate), first);
  before_film_ = settings;
  const bool chosen = settings.steps_per_frame && (command_.video || settings.pacing == Pacing::fixed);
  if (!chosen)
    settings.steps_per_frame = film.steps_for(settings.speed, world_.simulation().solver().clock().time_step);
  settings.pacing = Pacing::fixed;
}

// Before the frame's own drawing, so that the steps for the next frame are granted with it.
void Demo::film(const Shown& shown, const SnapshotStamp& stamp) {
  if (!film_ || !film_->wants(stamp, world_.pacer().status().generation)) return;
  PacingSettings settings = world_.pacer().settings();
  try {
    film_->take(viewer_, shown, stamp, settings.steps_per_frame.value_or(1));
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
    if (film_) notices_.announce(film_->finish());
  } catch (const Error& error) {
    notices_.announce(error.what());
    films_complete_ = false;
  }
  film_.reset();
  return films_complete_;
}

}  // namespace substep::app
