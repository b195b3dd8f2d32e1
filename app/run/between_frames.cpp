#include "run/between_frames.hpp"

#include "run/scene_change.hpp"

#include <fmt/format.h>

#include <utility>

namespace substep::app {
namespace {

/// The scene as it is on the screen: with the user's camera, pacing and speed, and the obstacles where they are now.
sim::Scene scene_as_shown(RunState& run) {
  sim::Scene scene = run.simulation.scene();
  set_camera(scene.parameters, run.viewer.mouse().goal());
  for (const sim::Obstacle& obstacle : run.simulation.shown_by(run.simulation.handoff().acquire()).obstacles) {
    scene.parameters.set_vector(fmt::format("obstacles.{}.centre", obstacle.name), sim::from_glm(obstacle.centre));
    if (!obstacle.density) continue;
    const glm::dvec3 turn = glm::degrees(glm::eulerAngles(glm::quat_cast(obstacle.axes)));
    scene.parameters.set_vector(fmt::format("obstacles.{}.turn", obstacle.name), sim::from_glm(turn));
  }
  scene.parameters.set("pacing", name(run.simulation.pacer().settings().pacing));
  scene.parameters.set("speed", run.simulation.pacer().settings().speed);
  return scene;
}

/// What each request does. Changes to the pacing gather in `settings`, so that the Pacer gets them all at once.
struct RequestHandler {
  RunState& run;
  FrameDrawer& drawer;
  PacingSettings& settings;

  void operator()(const request::SetPacing& set) const { settings = set.settings; }
  void operator()(request::SetSmooth set) const { settings.smooth = set.on; }
  void operator()(request::SetVsync set) const { run.display.set_vsync(set.mode); }
  void operator()(request::TogglePause /*toggle*/) const { settings.paused = !settings.paused; }
  void operator()(request::Step /*step*/) const {
    if (run.simulation.pacer().settings().paused && !run.faulted) run.simulation.pacer().step_once();
    settings.paused = true;
  }
  void operator()(request::Quit /*quit*/) const { run.limits.quit(); }
  void operator()(const request::SetParameter& set) const { run.simulation.set_parameter(set.key, set.value); }
  void operator()(const request::ShowNotice& show) const { run.notices.flash(show.notice); }

  void operator()(request::SetQuality set) const {
    run.viewer.governor().pin(set.quality);
    run.simulation.pacer().mark(fmt::format("quality {}", set.quality ? render::name(*set.quality) : "auto"));
  }
  void operator()(request::Screenshot /*screenshot*/) const {
    run.simulation.pacer().mark("screenshot");
    run.saves.save_screenshot(drawer.screenshot());
  }
  void operator()(request::ToggleFullScreen /*toggle*/) const { run.surface.toggle_full_screen(); }
  void operator()(request::SetHandoff set) const {
    if (const std::optional<std::string> failure = run.simulation.switch_handoff(set.path))
      run.notices.announce(*failure);
  }

  void operator()(request::SetRecordingLength set) const { run.recording.set_length(set.length); }
  void operator()(request::ToggleRecording /*toggle*/) const { run.recording.toggle(run.properties()); }
  void operator()(request::SaveRecentTimings /*save*/) const { run.recording.save_recent(run.properties()); }
  void operator()(request::OpenReport /*open*/) const { run.reports.open(run.recording.last_capture()); }
  void operator()(request::SaveScene /*save*/) const { run.saves.save_scene(scene_as_shown(run)); }
  void operator()(const request::SaveState& save) const { run.saves.save_state(save.ending); }

  void operator()(request::Reset /*reset*/) const { reset_scene(run, settings); }
  void operator()(const request::Open& open) const { run.loader.open(open.name_or_path, run.simulation.scene()); }
  void operator()(request::SetParticleCount set) const { run.loader.restart(run.simulation.scene(), set.count); }
  void operator()(const request::SwitchSolver& change) const {
    run.loader.rebuild(run.simulation.scene(), run.simulation.count(), change.key, change.word);
  }
  void operator()(request::ToggleVideo /*toggle*/) const { run.video.toggle(settings); }
  // The drawer has done it, since it needs the snapshot that was being drawn.
  void operator()(request::FrameAll /*frame*/) const {}
};

void pause_at_a_fault(RunState& run, PacingSettings& settings) {
  if (const std::optional<std::string> fault = run.faulted ? std::nullopt : run.simulation.fault()) {
    run.faulted = true;
    if (run.surface.window() == nullptr || run.command.stop.any()) run.limits.quit();  // Nobody is there to reset it.
    if (!run.limits.quitting()) run.notices.set_error(fmt::format("paused: {}. Reset starts again.", *fault));
  }
  settings.paused = settings.paused || run.faulted;
}

}  // namespace

void update_between_frames(RunState& run, FrameDrawer& drawer, Requests requests) {
  // A dropped file waits in the window until the loader is free.
  if (requests.find<request::Open>() == nullptr && !run.loader.busy()) {
    if (std::optional<std::string> path = run.surface.take_dropped()) requests.add(request::Open{std::move(*path)});
  }
  PacingSettings settings = run.simulation.pacer().settings();
  for (const request::Any& request : requests) std::visit(RequestHandler{run, drawer, settings}, request);

  run.display.apply_vsync(settings);
  run.recording.poll();
  if (run.surface.window() != nullptr) run.reports.offer(run.recording.last_capture());
  run.reports.poll();
  run.saves.poll();
  follow_loader(run, settings);
  run.measurements.poll();
  run.video.hold_pacing(settings);
  pause_at_a_fault(run, settings);
  run.configure_pacer(settings);
}

}  // namespace substep::app
