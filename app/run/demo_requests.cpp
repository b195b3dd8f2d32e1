// What the demo does between two frames: the user's requests, and what has finished loading.

#include "base/text.hpp"
#include "common/scene_setup.hpp"
#include "run/demo.hpp"

#include <fmt/format.h>

namespace substep::app {

void Demo::carry_out(const Requests& requests) {
  Pacer& pacer = world_.pacer();
  PacingSettings settings = requests.settings.value_or(pacer.settings());
  command_.vsync = requests.vsync.value_or(command_.vsync);
  settings.vsync = command_.vsync ? surface_.refresh_rate() : std::nullopt;  // The window may be on another monitor.
  if (requests.step && settings.paused && !faulted_) pacer.step_once();
  settings.paused = requests.step || settings.paused != requests.toggle_pause;

  quitting_ = quitting_ || requests.quit;

  if (const auto& adjustment = requests.adjustment) {
    pacer.post(world_.simulation().adjust(adjustment->key, adjustment->value));
    pacer.mark(fmt::format("{} {}", adjustment->key, world_.simulation().scene().parameters.word(adjustment->key)));
  }
  if (requests.notice) notices_.flash(*requests.notice);
  look(requests);
  if (requests.handoff) world_.switch_handoff(*requests.handoff, notices_);
  record(requests);
  save(requests);
  if (requests.reset) {
    world_.reset();
    start_afresh(settings);
  }
  load(requests, settings);
  follow_film(requests, settings);
  stop_at_a_fault(settings);
  settings.last_step = last_step();
  pacer.configure(settings);
}

void Demo::look(const Requests& requests) {
  if (const auto& quality = requests.quality) {
    viewer_.governor().pin(*quality);
    world_.pacer().mark(fmt::format("quality {}", *quality ? render::name(**quality) : "auto"));
  }
  if (requests.screenshot) {
    world_.pacer().mark("screenshot");
    saves_.save_picture(screenshot(), world_.simulation().scene());
  }
  if (requests.toggle_full_screen) surface_.toggle_full_screen();
}

void Demo::record(const Requests& requests) {
  if (requests.recording_length) recording_.set_length(*requests.recording_length);
  if (requests.toggle_recording) recording_.toggle(properties());
  if (requests.save_recent) recording_.save_recent(properties());

  recording_.follow();
}

void Demo::save(const Requests& requests) {
  if (requests.save_scene) {
    sim::Scene scene = world_.simulation().scene();
    set_camera(scene.parameters, viewer_.steering().goal());
    for (const sim::Obstacle& obstacle : show(world_.handoff().acquire()).obstacles) {
      scene.parameters.set_vector(fmt::format("obstacles.{}.centre", obstacle.name), obstacle.centre);
    }
    scene.parameters.set("pacing", name(world_.pacer().settings().pacing));
    scene.parameters.set("speed", world_.pacer().settings().speed);
    saves_.save_scene(scene);
  }
  if (requests.save_state) saves_.save_state(world_, *requests.save_state);
  saves_.follow(world_);
}

void Demo::load(const Requests& requests, PacingSettings& settings) {
  const sim::Scene& running = world_.simulation().scene();
  if (requests.open) loader_.open(*requests.open, running);
  if (requests.particles) {
    sim::Scene scene = running;
    scene.parameters.set("particles.count", static_cast<double>(*requests.particles));
    loader_.restart(std::move(scene));
  }
  if (requests.rebuild) loader_.rebuild(world_.simulation(), requests.rebuild->key, requests.rebuild->word);
  loader_.follow_edits(running);

  std::optional<Loader::Result> next = loader_.take();
  settings.paused = loader_.should_pause(settings.paused);
  if (!next) return;
  const bool edit = next->edit;
  try {
    if (!next->simulation) throw Error(next->error);
    take_up(std::move(*next), settings);
  } catch (const Error& error) {
    const char* lead = edit ? "the last good version runs on, since this one has a mistake" : "that did not load";
    notices_.set_error(fmt::format("{}:\n{}", lead, error.what()));
  }
}

void Demo::take_up(Loader::Result next, PacingSettings& settings) {
  const bool edit = next.edit;
  const std::string change = next.change;
  const bool kept = next.keeps_state = next.keeps_state && !faulted_;
  std::unique_ptr<sim::Simulation> earlier = world_.replace(std::move(next));
  const sim::Scene& scene = world_.simulation().scene();

  // What the user has set by hand stays, unless the scene now says something new about it.
  const bool other = scene.name != earlier->scene().name || scene.listing != earlier->scene().listing;
  const auto renewed = [&](const char* key) {
    return other || scene.parameters.number(key) != earlier->scene().parameters.number(key);
  };
  const render::OrbitCamera camera = camera_for(scene.parameters);
  if (other || camera != camera_for(earlier->scene().parameters)) viewer_.steering() = Steering(camera);
  if (other || world_.simulation().count() != earlier->count()) scene_generation_ = world_.pacer().status().generation;
  if (renewed("speed")) settings.speed = scene.parameters.number("speed");
  if (renewed("pacing")) settings.pacing = command_.pacing.value_or(pacing_of(scene));
  if (film_ && before_film_ && !kept) {
    before_film_->pacing = renewed("pacing") ? settings.pacing : before_film_->pacing;
    settings.steps_per_frame = film_->steps_for(settings.speed, world_.simulation().solver().clock().time_step);
  }
  loader_.retire(std::move(earlier));

  notices_.set_error("");
  diagnostics_.clear();
  if (!kept) start_afresh(settings);
  if (!change.empty()) {
    world_.pacer().mark(change);
    return notices_.confirm(fmt::format("set {}, {}", change, kept ? "with the state kept" : "and started again"));
  }
  std::vector<std::string> notes = scene.notes;
  const bool nothing_assumed = notes.empty();
  if (edit) notes.emplace_back(kept ? "reloaded, with the state kept" : "reloaded, and started again");
  if (const auto note = note_on_device(scene, interop_.compute().device()); note && !edit) notes.push_back(*note);
  if (edit && nothing_assumed) {
    notices_.confirm(notes.back());
  } else if (!notes.empty()) {
    notices_.announce(join(notes, "; "));
  }
}

void Demo::start_afresh(PacingSettings& settings) {
  saves_.series().restart();
  if (!std::exchange(faulted_, false)) return;
  notices_.set_error("");
  settings.paused = false;
}

void Demo::stop_at_a_fault(PacingSettings& settings) {
  if (const std::optional<std::string> fault = faulted_ ? std::nullopt : world_.simulation().fault()) {
    faulted_ = true;
    quitting_ = quitting_ || surface_.window() == nullptr || command_.steps;  // Nobody is there to reset it.
    if (!quitting_) notices_.set_error(fmt::format("paused: {}. Reset starts again.", *fault));
  }
  settings.paused = settings.paused || faulted_;
}

std::optional<std::uint64_t> Demo::last_step() {
  std::optional<std::uint64_t> stop = saves_.series().next_stop(world_.simulation());
  const auto or_sooner = [&](std::uint64_t step) { stop = std::min(step, stop.value_or(step)); };
  if (command_.steps) or_sooner(*command_.steps - std::min(*command_.steps, world_.simulation().steps_run(0)));
  if (film_) or_sooner(film_->next_stop(world_.pacer().status().generation));
  return stop;
}

}  // namespace substep::app
